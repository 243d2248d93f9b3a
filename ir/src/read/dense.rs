//! `dense`, `sparse`, `dense_resource` and `array` attributes.

use super::attribute::Literal;
use super::{Parser, Result};
use crate::elements::push_integer;
use crate::{AttributeKind, Elements, Type, TypeKind};

/// Elements as written. Their type follows them, so they are converted afterwards.
#[derive(Default)]
struct Written<'t> {
    start: usize,
    /// The lengths of the nested lists; empty for a splat.
    shape: Vec<i64>,
    numbers: Vec<Literal>,
    strings: Vec<&'t str>,
}

impl<'t> Parser<'t> {
    pub(crate) fn dense(&mut self, default: Option<&Type>) -> Result<AttributeKind> {
        self.expect("<")?;
        let written = self.written_elements()?;
        let text = &self.text[written.start..self.at];
        self.expect(">")?;
        let ty = self.shaped_type(default)?;
        if Elements::element_size(&ty).is_none() {
            return Ok(AttributeKind::DenseStrings { text: text.into(), ty });
        }
        self.convert(written, ty).map(AttributeKind::Dense)
    }

    pub(crate) fn dense_resource(&mut self, default: Option<&Type>) -> Result<AttributeKind> {
        Ok(AttributeKind::DenseResource { key: self.angled(Self::name)?, ty: self.shaped_type(default)? })
    }

    pub(crate) fn sparse(&mut self, default: Option<&Type>) -> Result<AttributeKind> {
        self.expect("<")?;
        let indices = self.written_elements()?;
        let values = if self.eat(",") { self.written_elements()? } else { Written::default() };
        self.expect(">")?;
        let ty = self.shaped_type(default)?;
        let rank = ty.shape().map_or(0, |shape| shape.len() as i64);
        let count = indices.shape.first().copied().unwrap_or(indices.numbers.len() as i64);
        let index_shape = if indices.shape.len() == 1 && rank == 1 { vec![count] } else { vec![count, rank] };
        let indices = self.convert(indices, Type::tensor(index_shape.into_iter().map(Some), Type::integer(64)))?;
        let values = self.convert(values, Type::tensor([Some(count)], ty.element().clone()))?;
        Ok(AttributeKind::Sparse { indices: indices.integers().unwrap_or_default(), values, ty })
    }

    pub(crate) fn dense_array(&mut self) -> Result<AttributeKind> {
        self.expect("<")?;
        let (start, element) = (self.at, self.ty()?);
        self.eat(":");
        let numbers: Vec<_> = self.list_until(">", Self::literal)?;
        let count = numbers.len() as i64;
        let written = Written { start, shape: vec![count], numbers, strings: Vec::new() };
        self.convert(written, Type::tensor([Some(count)], element)).map(AttributeKind::DenseArray)
    }

    fn shaped_type(&mut self, default: Option<&Type>) -> Result<Type> {
        let start = self.at;
        match self.trailing_type(default)? {
            Some(ty) if ty.element_count().is_some() => Ok(ty),
            _ => self.fail_at(start, "expected `:` and a type with a static shape"),
        }
    }

    fn written_elements(&mut self) -> Result<Written<'t>> {
        let mut written = Written { start: self.at, ..Written::default() };
        if self.peek() != Some(b'>') {
            written.shape = self.element_or_list(&mut written)?;
        }
        Ok(written)
    }

    /// Returns the shape of what it read.
    fn element_or_list(&mut self, written: &mut Written<'t>) -> Result<Vec<i64>> {
        let start = self.at;
        match self.peek() {
            Some(b'[') => {
                let shapes = self.nested(|parser| parser.list("[", "]", |parser| parser.element_or_list(written)))?;
                if shapes.windows(2).any(|pair| pair[0] != pair[1]) {
                    return self.fail_at(start, "the items of this list differ in shape");
                }
                return Ok([shapes.len() as i64]
                    .into_iter()
                    .chain(shapes.into_iter().next().unwrap_or_default())
                    .collect());
            }
            Some(b'(') => written.numbers.extend(self.list("(", ")", Self::literal)?),
            Some(b'"') => written.strings.push(self.raw_string()?),
            _ => written.numbers.push(self.literal()?),
        }
        Ok(Vec::new())
    }

    fn convert(&mut self, written: Written, ty: Type) -> Result<Elements> {
        let Written { start, shape, numbers, strings } = written;
        let (number_type, mut bytes) = (Elements::number_type(&ty), Vec::new());
        let width = number_type.bit_width().unwrap_or(0);
        let count = ty.element_count().unwrap_or(0);
        if let [text] = strings[..] {
            let Some(Ok(raw)) = text.strip_prefix("0x").map(hex::decode) else {
                return self.fail_at(start, "expected the elements in hexadecimal, as \"0x...\"");
            };
            let packed = width == 1 && !matches!(ty.element().kind(), TypeKind::Complex(_)) && raw.len() != count;
            bytes = match raw[..] {
                [splat @ (0 | 0xff)] if packed => vec![splat & 1],
                _ if packed => raw.iter().flat_map(|byte| (0..8).map(move |bit| byte >> bit & 1)).take(count).collect(),
                _ => raw,
            };
        }
        for literal in numbers {
            match number_type.as_float() {
                Some(format) => {
                    bytes.extend(&self.float_of(literal, format)?.to_le_bytes()[..width.div_ceil(8) as usize])
                }
                None => push_integer(&mut bytes, &self.integer_of(literal, number_type)?, width),
            }
        }
        let shape_fits = shape.is_empty() || count == 0 || Some(shape) == ty.static_shape();
        match Elements::new(ty.clone(), &bytes).filter(|_| shape_fits) {
            Some(elements) => Ok(elements),
            None => self.fail_at(start, format!("these elements do not have the shape of {ty}")),
        }
    }
}
