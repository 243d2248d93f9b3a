//! `vector.print`, which prints scalars too.

use referee_ir::Operation;
use referee_ir::float::Format;

use crate::decode::Decoder;
use crate::table::{OpDef, op};
use crate::{Fault, Host, Printed, Result, ScalarType, Word};

pub static OPS: &[OpDef] = &[op("vector.print", "Prints a number, a vector, a string or punctuation.", print)];

/// How the runner's library would be asked to print one number.
#[derive(Clone, Copy)]
enum Style {
    Signed(u32),
    Unsigned(u32),
    Float(Format),
}

fn print_nested(host: &mut dyn Host, words: &[Word], shape: &[usize], style: Style) -> Result<()> {
    let Some((&size, inner)) = shape.split_first() else {
        return host.print(match style {
            Style::Signed(width) => Printed::Signed(words[0].extended(width)),
            Style::Unsigned(width) => Printed::Unsigned(words[0].truncated(width)),
            Style::Float(format) => Printed::Float(words[0], format),
        });
    };
    for (index, item) in words.chunks(words.len() / size).enumerate() {
        host.print(Printed::Text(if index == 0 { b"( " } else { b", " }))?;
        print_nested(host, item, inner, style)?;
    }
    host.print(Printed::Text(b" )"))
}

fn print(d: &mut Decoder, op: &Operation) -> Result<()> {
    if let Some(&value) = op.operands.first() {
        let (ty, slot) = (d.ty(value), d.slot(value)?);
        let style = match d.scalar_type(ty)? {
            ScalarType::Int(width @ 2..=64) if !ty.element().is_unsigned() => Style::Signed(width),
            ScalarType::Int(1) if !ty.element().is_unsigned() => Style::Signed(64),
            scalar @ (ScalarType::Int(..=64) | ScalarType::Index) => Style::Unsigned(scalar.width()),
            ScalarType::Float(format) if format.width() <= 64 => Style::Float(format),
            _ => return Err(Fault::unsupported(format_args!("printing a value of type {ty}"))),
        };
        let mut shape = d.vector_shape(ty);
        if shape.is_empty() && ty.as_vector().is_some() {
            shape.push(1);
        }
        d.emit(move |machine, frame| print_nested(&mut *machine.host, &frame[slot], &shape, style))?;
    }
    let punctuation: &[u8] = match op.keywords("punctuation").next() {
        Some("no_punctuation") => b"",
        Some("comma") => b", ",
        Some("open") => b"( ",
        Some("close") => b" )",
        _ => b"\n",
    };
    let text = op.attribute("stringLiteral").and_then(|text| text.as_bytes()).unwrap_or(punctuation).to_vec();
    d.emit(move |machine, _| machine.host.print(Printed::Text(&text)))
}
