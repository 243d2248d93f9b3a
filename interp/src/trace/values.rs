//! The values of a step, as text.

use referee_ir::float::{Format, Rounding};
use referee_ir::{OpId, Type, ValueId};

use super::{Moment, NOT_AT_HAND, Step};
use crate::scalar::FloatOp;
use crate::show::show_naming_addresses;
use crate::{Value, Word, show_array};

const MOST_ELEMENTS: usize = 32;
/// From this many on, elements that are all equal are shown once.
const FEWEST_SUMMARISED: usize = 8;
const LONGEST_VALUE: usize = 240;
/// How the names of conversions to a float end.
const CONVERSIONS: [&str; 7] = [".truncf", "fptrunc", "itofp", ".FConvert", "SToF", "UToF", "tosa.cast"];

/// The correctly rounded operation that has this name, in any dialect.
fn float_op(name: &str) -> Option<FloatOp> {
    Some(match name.rsplit('.').next()?.to_lowercase().as_str() {
        "addf" | "fadd" => FloatOp::Add,
        "subf" | "fsub" => FloatOp::Sub,
        "mulf" | "fmul" => FloatOp::Mul,
        "divf" | "fdiv" => FloatOp::Div,
        "sqrt" => FloatOp::Sqrt,
        "fma" => FloatOp::Fma,
        _ => return None,
    })
}

/// The bits of element `at`, if they are defined. Each element has `size` words.
fn defined_bits(value: &Value, at: usize, size: usize) -> Option<u128> {
    let words = value.element(at, size)?;
    words.iter().all(|word| word.is_defined()).then(|| Word::join(&words))
}

impl Step<'_> {
    pub fn show_operands(&self) -> Vec<String> {
        let show = |(&id, value): (&ValueId, &Option<Value>)| self.show(id, value.as_ref(), false);
        self.site.operands.iter().zip(&self.operands).map(show).collect()
    }

    pub fn show_results(&self) -> Vec<String> {
        let show = |(&id, value): (&ValueId, &Option<Value>)| self.show(id, value.as_ref(), true);
        self.site.results.iter().zip(&self.results).map(show).collect()
    }

    /// As in "arith.shli on line 3".
    pub(super) fn show_op(&self, id: OpId) -> Option<String> {
        let op = self.program.module.operation(id)?;
        let line = op.location.position().map_or(String::new(), |position| format!(" on line {}", position.line));
        Some(format!("{}{line}", op.name))
    }

    fn show(&self, id: ValueId, value: Option<&Value>, is_result: bool) -> String {
        let ty = self.program.module.type_of(id);
        let Some(value) = value else { return NOT_AT_HAND.into() };
        let is_accessed = !is_result && matches!(self.site.moment, Moment::Computed | Moment::Effect);
        if let Value::Words(words) = value
            && let Some(memref) = self.show_memref(ty, words, is_accessed)
        {
            return memref;
        }
        if ty.as_dialect().is_some() && ty.to_string().ends_with("token") {
            return "a token".into();
        }
        let shape = match value {
            Value::Tensor(tensor) => tensor.shape.clone(),
            Value::Words(_) => ty
                .as_vector()
                .map(|it| crate::Layout::vector_shape(it, self.program.options.vscale))
                .unwrap_or_default(),
        };
        let element = if ty.as_memref().is_some() { ty } else { ty.element() };
        let Ok(layout) = self.program.layout(element) else { return NOT_AT_HAND.into() };
        let show = |at: usize| {
            let Some(words) = value.element(at, layout.words) else {
                return NOT_AT_HAND.into();
            };
            let note = is_result.then(|| self.rounding_note(element, value, at, shape.is_empty())).flatten();
            show_naming_addresses(&words, element, &layout, Some(&|address| self.show_address(element, address)))
                + &note.unwrap_or_default()
        };
        let elements = (0..value.word_count() / layout.words.max(1)).map(|at| value.element(at, layout.words));
        let is_uniform =
            elements.len() >= FEWEST_SUMMARISED && elements.clone().all(|it| it == value.element(0, layout.words));
        let mut text = if is_uniform { format!("all {}", show(0)) } else { show_array(&shape, MOST_ELEMENTS, &show) };
        if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
            text.replace_range(end.., "...");
        }
        let maker = value.each_word().find_map(|word| word.poison_origin()).filter(|&op| op != self.site.op);
        maker.and_then(|op| self.show_op(op)).map_or(text.clone(), |maker| format!("{text} (from {maker})"))
    }

    /// The bits of element `at` of a result, if it is a float that is not exact. With `tells_exact`, also the exact
    /// number, as far as f64 holds it.
    fn rounding_note(&self, element: &Type, result: &Value, at: usize, tells_exact: bool) -> Option<String> {
        let format = element.as_float().filter(|format| format.width() <= 64)?;
        let (name, bits) = (&self.site.name, defined_bits(result, at, 1)?);
        let operand = |number: usize| {
            let ty = self.program.module.type_of(*self.site.operands.get(number)?).element();
            let width = ty.bit_width().filter(|width| (1..=64).contains(width))?;
            let value = self.operands.get(number)?.as_ref().filter(|it| it.word_count() == result.word_count())?;
            let bits = defined_bits(value, at, 1)?;
            let is_unsigned = name.contains("uito") || name.contains("UTo");
            let integer = || if is_unsigned { bits as f64 } else { Word::new(bits as u64).signed(width) as f64 };
            Some((bits, ty.as_float().map_or_else(integer, |own| own.to_f64(bits))))
        };
        let (is_inexact, closer) = match float_op(name) {
            Some(op) => {
                let mut operands = [(0, 0.0); 3];
                for (number, slot) in operands.iter_mut().enumerate().take(self.operands.len()) {
                    *slot = operand(number)?;
                }
                let [up, down] =
                    [Rounding::Up, Rounding::Down].map(|way| op.evaluate(format, operands.map(|it| it.0), way));
                let wide = op.evaluate(Format::F64, operands.map(|it| it.1.to_bits().into()), Rounding::NearestEven)?;
                (format.to_f64(up?) > format.to_f64(down?), Format::F64.to_f64(wide))
            }
            None if CONVERSIONS.iter().any(|ending| name.ends_with(ending)) => {
                let (_, exact) = operand(0)?;
                (!exact.is_nan() && exact != format.to_f64(bits), exact)
            }
            None => return None,
        };
        let how = match closer == format.to_f64(bits) {
            _ if !tells_exact => String::new(),
            true => ", rounded".into(),
            false => format!(", rounded from {closer:?}"),
        };
        let digits = format.width().div_ceil(4) as usize;
        is_inexact.then(|| format!(" (0x{bits:0digits$X}{how})"))
    }
}
