//! The spelling of types.

use std::fmt::{self, Display, Formatter, Write};

use super::Commas;
use crate::{Attribute, DialectText, Dimension, FunctionType, Signedness, Type, TypeKind};

pub(super) struct Size(pub Dimension);

impl Display for Size {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(size) => write!(f, "{size}"),
            None => f.write_char('?'),
        }
    }
}

pub(super) fn write_signature<'a>(
    out: &mut impl Write,
    inputs: impl Iterator<Item = &'a Type> + Clone,
    results: impl ExactSizeIterator<Item = &'a Type> + Clone,
) -> fmt::Result {
    let bare = results.len() == 1 && results.clone().all(|ty| ty.as_function().is_none());
    let (open, close) = if bare { ("", "") } else { ("(", ")") };
    write!(out, "({}) -> {open}{}{close}", Commas(inputs), Commas(results))
}

fn write_shaped(
    f: &mut Formatter<'_>,
    name: &str,
    shape: &Option<Vec<Dimension>>,
    element: &Type,
    extras: &[&Option<Attribute>],
) -> fmt::Result {
    write!(f, "{name}<")?;
    match shape {
        Some(sizes) => sizes.iter().try_for_each(|&size| write!(f, "{}x", Size(size)))?,
        None => f.write_str("*x")?,
    }
    element.fmt(f)?;
    for extra in extras.iter().copied().flatten() {
        match extra.as_integer().filter(|_| extra.ty() == Some(&Type::integer(64))) {
            Some(number) => write!(f, ", {number}")?,
            None => write!(f, ", {extra}")?,
        }
    }
    f.write_char('>')
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            TypeKind::Integer { width, signedness: Signedness::Signless } => write!(f, "i{width}"),
            TypeKind::Integer { width, signedness: Signedness::Signed } => write!(f, "si{width}"),
            TypeKind::Integer { width, signedness: Signedness::Unsigned } => write!(f, "ui{width}"),
            TypeKind::Index => f.write_str("index"),
            TypeKind::None => f.write_str("none"),
            TypeKind::Float(format) => f.write_str(format.name()),
            TypeKind::Complex(part) => write!(f, "complex<{part}>"),
            TypeKind::Tuple(items) => write!(f, "tuple<{}>", Commas(items)),
            TypeKind::Function(function) => function.fmt(f),
            TypeKind::Dialect(text) => write!(f, "!{text}"),
            TypeKind::Tensor(tensor) => write_shaped(f, "tensor", &tensor.shape, &tensor.element, &[&tensor.encoding]),
            TypeKind::MemRef(memref) => {
                write_shaped(f, "memref", &memref.shape, &memref.element, &[&memref.layout, &memref.memory_space])
            }
            TypeKind::Vector(vector) => {
                f.write_str("vector<")?;
                for (size, &scalable) in vector.shape.iter().zip(&vector.scalable) {
                    if scalable { write!(f, "[{size}]x") } else { write!(f, "{size}x") }?;
                }
                write!(f, "{}>", vector.element)
            }
        }
    }
}

impl Display for FunctionType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_signature(f, self.inputs.iter(), self.results.iter())
    }
}

impl Display for DialectText {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.body.iter().try_for_each(|body| write!(f, "<{body}>"))
    }
}
