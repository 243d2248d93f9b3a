//! Types, and the bracketed bodies of dialect types and attributes.

use std::fmt::Write;

use super::cursor::is_identifier_byte;
use super::{Parser, Result};
use crate::float::Format;
use crate::{
    AttributeKind, DialectText, Dimension, FunctionType, MemRefType, Signedness, TensorType, Type, TypeKind, VectorType,
};

const WIDEST_INTEGER: u32 = (1 << 24) - 1;

fn simple_type(word: &str) -> Option<TypeKind> {
    let signs = [("i", Signedness::Signless), ("si", Signedness::Signed), ("ui", Signedness::Unsigned)];
    let integer = signs.into_iter().find_map(|(prefix, signedness)| {
        let width = word.strip_prefix(prefix)?.parse().ok().filter(|&width| width <= WIDEST_INTEGER)?;
        Some(TypeKind::Integer { width, signedness })
    });
    match word {
        "index" => Some(TypeKind::Index),
        "none" => Some(TypeKind::None),
        _ => integer.or_else(|| Format::named(word).map(TypeKind::Float)),
    }
}

impl<'t> Parser<'t> {
    pub(crate) fn ty(&mut self) -> Result<Type> {
        let word = self.peek_word();
        if let Some(known) = self.simple_types.get(word).cloned() {
            self.advance(word.len());
            return Ok(known);
        }
        if let Some(kind) = simple_type(word) {
            self.advance(word.len());
            return Ok(self.simple_types.entry(word).or_insert(kind.into()).clone());
        }
        self.nested(|parser| {
            let inside: fn(&mut Self) -> Result<TypeKind> = match (word, parser.peek()) {
                (_, Some(b'!')) => return parser.dialect_type(),
                (_, Some(b'(')) => return Ok(TypeKind::Function(parser.function_type()?).into()),
                ("tuple", _) => {
                    parser.advance(word.len());
                    return Ok(TypeKind::Tuple(parser.list("<", ">", Self::ty)?).into());
                }
                ("complex", _) => |parser| parser.ty().map(TypeKind::Complex),
                ("vector", _) => Self::vector_type,
                ("tensor", _) => Self::tensor_type,
                ("memref", _) => Self::memref_type,
                _ => return parser.expected("a type"),
            };
            parser.advance(word.len());
            parser.angled(inside).map(Type::from)
        })
    }

    pub(crate) fn function_type(&mut self) -> Result<FunctionType> {
        let inputs = self.list("(", ")", Self::ty)?;
        self.expect("->")?;
        Ok(FunctionType { inputs, results: self.result_types()? })
    }

    /// One type, or any number in parentheses.
    pub(crate) fn result_types(&mut self) -> Result<Vec<Type>> {
        if self.eat("(") { self.list_until(")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    /// Decimal only: in `0x4xf32` the `x` separates sizes.
    pub(crate) fn size(&mut self) -> Result<i64> {
        let start = self.at;
        let digits = self.take(self.run_length(0, |byte| byte.is_ascii_digit()));
        digits.parse().or_else(|_| self.fail_at(start, "expected a size that fits 64 bits"))
    }

    /// `2x?x`, or `*x` for `None`.
    pub(crate) fn shape(&mut self) -> Result<Option<Vec<Dimension>>> {
        if self.eat("*") {
            return self.expect("x").map(|()| None);
        }
        let mut shape = Vec::new();
        while let Some(b'?' | b'0'..=b'9') = self.peek() {
            shape.push(if self.eat("?") { None } else { Some(self.size()?) });
            self.expect("x")?;
        }
        Ok(Some(shape))
    }

    fn vector_type(&mut self) -> Result<TypeKind> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        // MLIR 16 brackets several scalable sizes at once: `[2x4]`.
        let mut in_brackets = false;
        while let Some(b'[' | b'0'..=b'9') = self.peek() {
            in_brackets |= self.eat("[");
            let start = self.at;
            match self.size()? {
                0 => return self.fail_at(start, "the sizes of a vector must be positive"),
                size => shape.push(size),
            }
            scalable.push(in_brackets);
            in_brackets = in_brackets && !self.eat("]");
            self.expect("x")?;
        }
        Ok(TypeKind::Vector(VectorType { shape, scalable, element: self.ty()? }))
    }

    fn tensor_type(&mut self) -> Result<TypeKind> {
        let (shape, element) = (self.shape()?, self.ty()?);
        let encoding = if self.eat(",") { Some(self.attribute()?) } else { None };
        Ok(TypeKind::Tensor(TensorType { shape, element, encoding }))
    }

    fn memref_type(&mut self) -> Result<TypeKind> {
        let mut memref = MemRefType { shape: self.shape()?, element: self.ty()?, layout: None, memory_space: None };
        while self.eat(",") {
            let attribute = self.attribute()?;
            match attribute.kind() {
                AttributeKind::AffineMap(map) if map.is_identity() => {}
                AttributeKind::AffineMap(_) | AttributeKind::Strided(_) => memref.layout = Some(attribute),
                _ => {
                    // A dialect's layout is known only by the memory space that follows it.
                    let earlier = memref.memory_space.take();
                    memref.layout = memref.layout.or(earlier);
                    memref.memory_space = Some(attribute).filter(|space| space.as_integer() != Some(0));
                }
            }
        }
        Ok(TypeKind::MemRef(memref))
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let start = self.at;
        let name = self.sigil_name(b'!')?;
        match self.dialect_text(name)? {
            Some(text) => Ok(TypeKind::Dialect(super::spacing::regular(text)).into()),
            None => self.type_alias(name, start),
        }
    }

    /// What follows the name of a dialect type or attribute; `None` if `name` is an alias.
    pub(super) fn dialect_text(&mut self, name: &'t str) -> Result<Option<DialectText>> {
        let has_body = self.peek() == Some(b'<') && self.at == self.token_end;
        let body = if has_body { Some(self.balanced_body()?.into()) } else { None };
        Ok((has_body || name.contains('.')).then(|| DialectText { name: self.intern(name), body }))
    }

    /// The text between `<` and its `>`, with aliases written out.
    pub(crate) fn balanced_body(&mut self) -> Result<String> {
        let (start, mut body, mut depth) = (self.at, String::new(), 0usize);
        let mut copied = start + 1;
        loop {
            match self.rest() {
                [] => return self.fail_at(start, "this `<` is never closed"),
                [b'"', ..] => drop(self.raw_string()?),
                [b'-', b'>', ..] | [b'>', b'=', ..] if depth > 1 || self.peek() == Some(b'-') => self.at += 2,
                [b'<', b'=', ..] => self.at += 2,
                [b'<' | b'(' | b'[' | b'{', ..] => (depth, self.at) = (depth + 1, self.at + 1),
                [b'>' | b')' | b']' | b'}', ..] if depth > 1 => (depth, self.at) = (depth - 1, self.at + 1),
                [b'>', ..] => {
                    body.push_str(&self.text[copied..self.at]);
                    self.advance(1);
                    return Ok(body);
                }
                [b')' | b']' | b'}', ..] => return self.expected("`>`"),
                [sigil @ (b'!' | b'#'), ..] => {
                    let (from, length) = (self.at, self.run_length(1, is_identifier_byte));
                    let name = &self.text[from + 1..][..length];
                    self.at += length + 1;
                    let known = if *sigil == b'!' {
                        self.type_aliases.contains_key(name)
                    } else {
                        self.attribute_aliases.contains_key(name)
                    };
                    if known && self.peek() != Some(b'<') {
                        body.push_str(&self.text[copied..from]);
                        let _ = match sigil {
                            b'!' => write!(body, "{}", self.type_alias(name, from)?),
                            _ => write!(body, "{}", self.attribute_alias(name, from)?),
                        };
                        copied = self.at;
                    }
                }
                _ => self.at += 1,
            }
        }
    }
}
