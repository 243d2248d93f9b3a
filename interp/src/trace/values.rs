//! The values of a step, as text.

use referee_ir::float::{Format, Rounding};
use referee_ir::{OpId, ValueId};

use super::{NOT_AT_HAND, Step};
use crate::scalar::FloatOp;
use crate::{Value, Word, show_array, show_element};

const MOST_ELEMENTS: usize = 16;
const LONGEST_VALUE: usize = 240;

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

fn defined_bits(value: &Option<Value>) -> Option<u128> {
    let words = value.as_ref()?.words();
    words.iter().all(|word| word.is_defined()).then(|| Word::join(words))
}

impl Step<'_> {
    pub fn show_operands(&self) -> Vec<String> {
        self.site.operands.iter().zip(&self.operands).map(|(&id, value)| self.show(id, value.as_ref())).collect()
    }

    pub fn show_results(&self) -> Vec<String> {
        let show = |(&id, value): (&ValueId, &Option<Value>)| {
            self.show(id, value.as_ref()) + &self.rounding_note(id, value).unwrap_or_default()
        };
        self.site.results.iter().zip(&self.results).map(show).collect()
    }

    /// As in "arith.shli on line 3".
    pub(super) fn show_op(&self, id: OpId) -> Option<String> {
        let op = self.program.module.operation(id)?;
        let line = op.location.position().map_or(String::new(), |position| format!(" on line {}", position.line));
        Some(format!("{}{line}", op.name))
    }

    fn show(&self, id: ValueId, value: Option<&Value>) -> String {
        let ty = self.program.module.type_of(id);
        let Some(value) = value else { return NOT_AT_HAND.into() };
        if let Some(place) = self.show_place(ty, value.words()) {
            return place;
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
        let mut text = show_array(&shape, MOST_ELEMENTS, &|at| {
            let words = value.words().get(at * layout.words..(at + 1) * layout.words);
            words.map_or(NOT_AT_HAND.into(), |words| show_element(words, element, &layout))
        });
        if text.len() > LONGEST_VALUE {
            text.replace_range(LONGEST_VALUE.., "...");
        }
        let maker = value.words().iter().find_map(|word| word.poison_origin()).filter(|&op| op != self.site.op);
        maker.and_then(|op| self.show_op(op)).map_or(text.clone(), |maker| format!("{text} (from {maker})"))
    }

    /// The bits of a scalar float that is not the exact result, and that result as far as f64 holds it.
    fn rounding_note(&self, id: ValueId, value: &Option<Value>) -> Option<String> {
        let (format, bits) = (self.program.module.type_of(id).as_float()?, defined_bits(value)?);
        let operand = |at: usize| {
            let (ty, bits) =
                (self.program.module.type_of(*self.site.operands.get(at)?), defined_bits(self.operands.get(at)?)?);
            let integer = |width| match self.site.name.contains("uito") {
                true => bits as f64,
                false => Word::new(bits as u64).signed(width) as f64,
            };
            let width = ty.bit_width().filter(|width| (1..=64).contains(width))?;
            Some((bits, ty.as_float().map_or_else(|| integer(width), |own| own.to_f64(bits))))
        };
        let (is_inexact, closer) = match float_op(&self.site.name) {
            Some(op) => {
                let operands = [0, 1, 2].map(|at| operand(at).unwrap_or_default());
                let [up, down] =
                    [Rounding::Up, Rounding::Down].map(|way| op.evaluate(format, operands.map(|it| it.0), way));
                let wide = op.evaluate(Format::F64, operands.map(|it| it.1.to_bits().into()), Rounding::NearestEven)?;
                (format.to_f64(up?) > format.to_f64(down?), Format::F64.to_f64(wide))
            }
            None if ["truncf", "fptrunc", "itofp"].iter().any(|ending| self.site.name.ends_with(ending)) => {
                let (_, exact) = operand(0)?;
                (!exact.is_nan() && exact != format.to_f64(bits), exact)
            }
            None => return None,
        };
        let from = if closer == format.to_f64(bits) { String::new() } else { format!(" from {closer:?}") };
        let digits = format.width().div_ceil(4) as usize;
        (is_inexact && format.width() <= 64).then(|| format!(" (0x{bits:0digits$X}, rounded{from})"))
    }
}
