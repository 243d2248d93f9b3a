//! The functions of `mlir-runner`'s library that print, compare and copy memrefs.
//!
//! Each takes tensors, memrefs, their expanded descriptors, or pointers to those, as the level of the program has it.

use std::sync::Arc;

use referee_ir::float::Format;
use referee_ir::{Type, TypeKind};

use super::Model;
use crate::fault::{OrMalformed, check_same_shape};
use crate::{ExternalCall, Host, Layout, Machine, Printed, Result, Tensor, Value, View, Word};

/// What the name of a function says about its arguments.
struct Naming {
    by_pointer: bool,
    shape_only: bool,
    /// `None` for unranked memrefs.
    rank: Option<u64>,
    element: Type,
}

impl Naming {
    fn of(name: &str) -> Option<Naming> {
        let plain = name.strip_prefix("_mlir_ciface_").unwrap_or(name);
        let rest = plain.strip_prefix("printMemref").or(plain.strip_prefix("verifyMemRef"))?;
        let (shape_only, rest) = rest.strip_prefix("Shape").map_or((false, rest), |rest| (true, rest));
        let (rank, rest) = rest
            .split_once('d')
            .and_then(|(rank, rest)| Some((Some(rank.parse().ok()?), rest)))
            .unwrap_or((None, rest));
        let element = match rest {
            "Ind" => Type::index(),
            "C32" | "C64" => {
                TypeKind::Complex(Type::float(if rest == "C32" { Format::F32 } else { Format::F64 })).into()
            }
            "I8" | "I16" | "I32" | "I64" | "F16" | "BF16" | "F32" | "F64" => {
                referee_ir::read_type(&rest.to_lowercase()).ok()?
            }
            _ => return None,
        };
        Some(Naming { by_pointer: plain != name, shape_only, rank, element })
    }

    /// Memref argument `index`, and its elements.
    fn argument(&self, machine: &mut Machine, call: &ExternalCall, index: usize) -> Result<(View, Arc<Tensor>)> {
        if let Some(Value::Tensor(tensor)) = call.arguments.get(index) {
            return Ok((
                View::contiguous(0, &tensor.shape.iter().map(|&size| size as i64).collect::<Vec<_>>()),
                tensor.clone(),
            ));
        }
        let view = match (self.by_pointer, self.rank, call.signature.inputs.get(index).and_then(Type::as_memref)) {
            (.., Some(_)) => View::read(&call.arguments[index].words(), &mut machine.memory)?,
            (true, Some(rank), _) => View::load(&mut machine.memory, call.bits(index)?, rank)?,
            (true, None, _) => unranked_at(machine, call.bits(index)?)?,
            (false, Some(_), _) => {
                View::from_words(&call.arguments.iter().flat_map(Value::each_word).collect::<Vec<_>>())?
            }
            (false, None, _) => View::read(&[call.word(2 * index)?, call.word(2 * index + 1)?], &mut machine.memory)?,
        };
        machine.spend(view.element_count())?;
        let elements = if self.shape_only {
            Tensor::default()
        } else {
            view.load_all(&mut machine.memory, &Layout::of(&self.element, 1)?)?
        };
        Ok((view, Arc::new(elements)))
    }
}

pub(super) fn model(name: &str) -> Option<Model> {
    match name {
        "memrefCopy" => Some(copy),
        _ => Naming::of(name).map(|_| if name.contains("verify") { verify } else { print }),
    }
}

fn unranked_at(machine: &mut Machine, address: u64) -> Result<View> {
    let words = [machine.memory.load_word(address, 64)?, machine.memory.load_word(address.wrapping_add(8), 64)?];
    View::read(&words, &mut machine.memory)
}

fn copy(machine: &mut Machine, call: &ExternalCall) -> Result<Word> {
    let (source, target) = (unranked_at(machine, call.bits(1)?)?, unranked_at(machine, call.bits(2)?)?);
    machine.spend(source.element_count())?;
    source.copy_to(&target, &mut machine.memory, call.bits(0)?).map(|()| Word::ZERO)
}

fn text(host: &mut dyn Host, text: &str) -> Result<()> {
    host.print(Printed::Text(text.as_bytes()))
}

fn print_element(host: &mut dyn Host, words: &[Word], ty: &Type) -> Result<()> {
    match (ty.kind(), words) {
        (TypeKind::Complex(part), [real, imaginary]) => [("(", real), (",", imaginary)]
            .into_iter()
            .try_for_each(|(before, word)| text(host, before).and_then(|()| print_element(host, &[*word], part)))
            .and_then(|()| text(host, ")")),
        (&TypeKind::Float(format), [word]) => host.print(Printed::Float(*word, format)),
        (TypeKind::Index, [word]) => host.print(Printed::Unsigned(*word)),
        // The library prints bytes as characters.
        (TypeKind::Integer { width: 8, .. }, [word]) if word.is_defined() => {
            host.print(Printed::Text(&[word.bits as u8]))
        }
        (&TypeKind::Integer { width, .. }, [word]) => host.print(Printed::Signed(word.extended(width))),
        _ => None.or_malformed("elements of the type that the function's name says"),
    }
}

fn print_rows(host: &mut dyn Host, words: &[Word], shape: &[usize], depth: usize, ty: &Type) -> Result<()> {
    let Some((&size, inner)) = shape.split_first() else { return print_element(host, words, ty) };
    let separator = format!(", {}{}", if inner.is_empty() { "" } else { "\n" }, " ".repeat(depth + 1));
    text(host, "[")?;
    for (index, row) in words.chunks((words.len() / size.max(1)).max(1)).enumerate() {
        text(host, if index > 0 { &separator } else { "" })?;
        print_rows(host, row, inner, depth + 1, ty)?;
    }
    text(host, "]")
}

fn print(machine: &mut Machine, call: &ExternalCall) -> Result<Word> {
    let naming = Naming::of(call.name).or_malformed("a library function")?;
    let (view, elements) = naming.argument(machine, call, 0)?;
    let (host, list) =
        (&mut *machine.host, |numbers: &[i64]| numbers.iter().map(i64::to_string).collect::<Vec<_>>().join(", "));
    text(host, if naming.rank.is_some() { "Memref base@ = " } else { "Unranked Memref base@ = " })?;
    host.print(Printed::Incidental(&format!("{:#x}", view.aligned)))?;
    text(host, &format!(" rank = {} offset = ", view.rank()))?;
    // How a tensor is laid out once it is a buffer is the compiler's choice.
    host.print(Printed::Incidental(&view.offset.to_string()))?;
    text(host, &format!(" sizes = [{}] strides = [", list(&view.sizes)))?;
    host.print(Printed::Incidental(&list(&view.strides)))?;
    text(host, "]")?;
    if !naming.shape_only {
        text(host, " data = \n")?;
        print_rows(
            host,
            &elements.words.to_vec(),
            if view.rank() == 0 { &[1] } else { &elements.shape },
            0,
            &naming.element,
        )?;
    }
    text(host, "\n").map(|()| Word::ZERO)
}

/// Counts the elements that differ; floats may differ by a relative error of 1e-6, or 1e-12 in f64.
fn verify(machine: &mut Machine, call: &ExternalCall) -> Result<Word> {
    let naming = Naming::of(call.name).or_malformed("a library function")?;
    let ((_, actual), (_, expected)) = (naming.argument(machine, call, 0)?, naming.argument(machine, call, 1)?);
    if check_same_shape(&expected.shape, &actual.shape).is_err() {
        return Ok(Word::index(-1));
    }
    let differs = |(a, b): &(&[Word], &[Word])| match naming.element.as_float() {
        Some(format @ (Format::F32 | Format::F64)) => {
            let ([a, b], error) = (
                [a, b].map(|words| format.to_f64(Word::join(words))),
                if format == Format::F32 { 1e-6 } else { 1e-12 },
            );
            !(a.is_finite() && b.is_finite() && (a - b).abs() <= error * b.abs())
        }
        _ => a != b,
    };
    let words = Layout::of(&naming.element, 1)?.words;
    let [actual, expected] = [actual, expected].map(|tensor| tensor.words.to_vec());
    let count = actual.chunks(words).zip(expected.chunks(words)).filter(differs).count();
    Ok(Word::taint(actual.iter().chain(&expected).copied()).unwrap_or(Word::index(count as i64)))
}
