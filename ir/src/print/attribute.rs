//! The spelling of attributes and locations.

use std::fmt::{self, Display, Formatter, Write};

use super::Commas;
use super::types::Size;
use crate::elements::{float_bits, integer_value};
use crate::float::Format;
use crate::{Attribute, AttributeKind, Dictionary, Elements, Location, Type, TypeKind};

pub(crate) struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
        if let (true, Ok(plain)) = (self.0.iter().all(is_plain), std::str::from_utf8(self.0)) {
            return f.write_str(plain).and(f.write_char('"'));
        }
        for &byte in self.0 {
            match byte {
                b'\\' => f.write_str("\\\\"),
                b' '..=b'~' if byte != b'"' => f.write_char(byte.into()),
                _ => write!(f, "\\{byte:02X}"),
            }?;
        }
        f.write_char('"')
    }
}

/// A name, quoted unless it is a bare identifier.
pub(crate) struct Identifier<'a>(pub &'a str);

impl Display for Identifier<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let bare = self.0.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && self.0.bytes().all(crate::read::is_identifier_byte);
        if bare { f.write_str(self.0) } else { Quoted(self.0.as_bytes()).fmt(f) }
    }
}

impl Format {
    /// The shortest decimal that reads back as `bits`, else the bits in hexadecimal.
    pub fn literal(self, bits: u128) -> String {
        let value = self.to_f64(bits);
        let reads_back = |rounded: &f64| rounded.is_finite() && self.from_f64(*rounded) == Some(bits);
        let shortest = (0..17).filter_map(|digits| format!("{value:.digits$e}").parse().ok()).find(reads_back);
        match shortest.map(|rounded| format!("{rounded:?}")) {
            Some(text) if text.contains('.') => text,
            Some(text) => text.replace('e', ".0e"),
            None => format!("0x{bits:0digits$X}", digits = self.width().div_ceil(4) as usize),
        }
    }
}

fn write_number(f: &mut Formatter<'_>, number: &[u8], ty: &Type) -> fmt::Result {
    match ty.as_float() {
        Some(format) => f.write_str(&format.literal(float_bits(number))),
        None if ty.bit_width() == Some(1) => (number[0] != 0).fmt(f),
        None => integer_value(number, ty).fmt(f),
    }
}

fn write_nested<'a>(
    f: &mut Formatter<'_>,
    shape: &[i64],
    element: &Type,
    numbers: &mut impl Iterator<Item = &'a [u8]>,
) -> fmt::Result {
    let (brackets, count, inner_shape, inner) = match (shape, element.kind()) {
        ([size, rest @ ..], _) => (['[', ']'], *size, rest, element),
        ([], TypeKind::Complex(part)) => (['(', ')'], 2, shape, part),
        ([], _) => return numbers.next().map_or(Ok(()), |number| write_number(f, number, element)),
    };
    f.write_char(brackets[0])?;
    for index in 0..count {
        f.write_str(if index > 0 { ", " } else { "" })?;
        write_nested(f, inner_shape, inner, numbers)?;
    }
    f.write_char(brackets[1])
}

/// What stands between the angle brackets of `dense<...>`.
impl Display for Elements {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let shape = match self.ty().static_shape() {
            _ if self.is_splat() => Vec::new(),
            Some(shape) if self.count() > 0 => shape,
            _ => return Ok(()),
        };
        write_nested(f, &shape, self.ty().element(), &mut self.numbers())
    }
}

fn write_type(f: &mut Formatter<'_>, ty: Option<&Type>) -> fmt::Result {
    ty.map_or(Ok(()), |ty| write!(f, " : {ty}"))
}

/// An item of an array, where `i64` goes without saying.
struct Item<'a>(&'a Attribute);

impl Display for Item<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0.kind() {
            AttributeKind::Integer { value, ty } if *ty == Type::integer(64) => value.fmt(f),
            _ => self.0.fmt(f),
        }
    }
}

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.kind() {
            AttributeKind::Unit => f.write_str("unit"),
            AttributeKind::Integer { ty, .. } if ty.bit_width() == Some(1) && *ty == Type::integer(1) => {
                return (self.as_bool() == Some(true)).fmt(f);
            }
            AttributeKind::Integer { value, .. } => value.fmt(f),
            AttributeKind::Float { bits, ty } => f.write_str(&ty.as_float().unwrap_or(Format::F64).literal(*bits)),
            AttributeKind::String { bytes, .. } => Quoted(bytes).fmt(f),
            AttributeKind::Type(ty) => ty.fmt(f),
            AttributeKind::Array(items) => write!(f, "[{}]", Commas(items.iter().map(Item))),
            AttributeKind::Dictionary(entries) => entries.fmt(f),
            AttributeKind::SymbolRef(path) => path
                .iter()
                .enumerate()
                .try_for_each(|(depth, name)| write!(f, "{}@{}", if depth > 0 { "::" } else { "" }, Identifier(name))),
            AttributeKind::DenseArray(elements) => {
                write!(f, "array<{}", elements.ty().element())?;
                for (index, number) in elements.numbers().cycle().take(elements.count()).enumerate() {
                    f.write_str(if index > 0 { ", " } else { ": " })?;
                    write_number(f, number, elements.ty().element())?;
                }
                f.write_char('>')
            }
            AttributeKind::Dense(elements) => write!(f, "dense<{elements}>"),
            AttributeKind::DenseStrings { text, .. } => write!(f, "dense<{text}>"),
            AttributeKind::DenseResource { key, .. } => write!(f, "dense_resource<{}>", Identifier(key)),
            AttributeKind::Sparse { indices, .. } if indices.is_empty() => f.write_str("sparse<>"),
            AttributeKind::Sparse { indices, values, .. } => {
                let rows =
                    indices.chunks(indices.len() / values.count().max(1)).map(|row| format!("[{}]", Commas(row)));
                write!(f, "sparse<[{}], {values}>", Commas(rows))
            }
            AttributeKind::AffineMap(map) => write!(f, "affine_map<{map}>"),
            AttributeKind::IntegerSet(set) => write!(f, "affine_set<{set}>"),
            AttributeKind::Strided(layout) => {
                write!(f, "strided<[{}]", Commas(layout.strides.iter().map(|&stride| Size(stride))))?;
                if layout.offset == Some(0) {
                    f.write_char('>')
                } else {
                    write!(f, ", offset: {}>", Size(layout.offset))
                }
            }
            AttributeKind::Location(location) => write!(f, "loc({location})"),
            AttributeKind::Distinct { id, referenced } => write!(f, "distinct[{id}]<{}>", Commas(referenced)),
            AttributeKind::Dialect { text, .. } => write!(f, "#{text}"),
        }?;
        write_type(f, self.ty())
    }
}

impl Display for Dictionary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('{')?;
        for (index, (name, value)) in self.iter().enumerate() {
            f.write_str(if index > 0 { ", " } else { "" })?;
            Identifier(name).fmt(f)?;
            if !matches!(value.kind(), AttributeKind::Unit) {
                f.write_str(" = ")?;
                value.fmt(f)?;
            }
        }
        f.write_char('}')
    }
}

/// What stands between the parentheses of `loc(...)`.
impl Display for Location {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Location::Unknown => f.write_str("unknown"),
            Location::File(at) => write!(f, "{}:{}:{}", Quoted(at.file.as_bytes()), at.line, at.column),
            Location::Named(named) if named.1 == Location::Unknown => Quoted(named.0.as_bytes()).fmt(f),
            Location::Named(named) => write!(f, "{}({})", Quoted(named.0.as_bytes()), named.1),
            Location::CallSite(parts) => write!(f, "callsite({} at {})", parts[0], parts[1]),
            Location::Fused(parts, None) => write!(f, "fused[{}]", Commas(parts.iter())),
            Location::Fused(parts, Some(metadata)) => write!(f, "fused<{metadata}>[{}]", Commas(parts.iter())),
        }
    }
}
