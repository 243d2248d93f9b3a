//! Attributes other than dense elements, affine structures and locations.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{Parser, Result};
use crate::float::Format;
use crate::{Attribute, AttributeKind, Dictionary, Dimension, Name, StridedLayout, Type, TypeKind};

/// A number as written, before its type is known.
pub(crate) struct Literal {
    start: usize,
    end: usize,
    value: LiteralValue,
}

enum LiteralValue {
    Decimal(BigInt),
    Hexadecimal(BigInt),
    Float(f64),
    Bool(bool),
}

impl Parser<'_> {
    pub(crate) fn attribute(&mut self) -> Result<Attribute> {
        self.attribute_of(None)
    }

    /// An attribute whose type, unless written after it, is `ty`.
    pub(crate) fn attribute_of(&mut self, ty: Option<&Type>) -> Result<Attribute> {
        self.nested(|parser| {
            let kind = match parser.peek() {
                Some(b'-' | b'0'..=b'9') => return parser.number(ty),
                Some(b'#') => return parser.dialect_attribute(true),
                Some(b'"') => AttributeKind::String { bytes: parser.string()?, ty: parser.trailing_type(None)? },
                Some(b'[') => AttributeKind::Array(parser.list("[", "]", Self::attribute)?),
                Some(b'{') => AttributeKind::Dictionary(parser.dictionary()?),
                Some(b'@') => AttributeKind::SymbolRef(parser.symbol_ref()?),
                _ => match parser.peek_word() {
                    "true" | "false" => return parser.number(Some(&Type::integer(1))),
                    _ => parser.keyword_attribute(ty)?,
                },
            };
            Ok(kind.into())
        })
    }

    fn keyword_attribute(&mut self, ty: Option<&Type>) -> Result<AttributeKind> {
        let keyword = self.peek_word();
        let parse: fn(&mut Self, Option<&Type>) -> Result<AttributeKind> = match keyword {
            "unit" => |_, _| Ok(AttributeKind::Unit),
            "affine_map" => |parser, _| parser.angled(Self::affine_map).map(AttributeKind::AffineMap),
            "affine_set" => |parser, _| parser.angled(Self::integer_set).map(AttributeKind::IntegerSet),
            "strided" => |parser, _| parser.angled(Self::strided_layout).map(AttributeKind::Strided),
            "array" => |parser, _| parser.dense_array(),
            "loc" => |parser, _| parser.parenthesised_location().map(AttributeKind::Location),
            "distinct" => |parser, _| parser.distinct(),
            "dense" => Self::dense,
            "dense_resource" => Self::dense_resource,
            "sparse" => Self::sparse,
            "" if !matches!(self.peek(), Some(b'(' | b'!')) => return self.expected("an attribute"),
            _ => return self.ty().map(AttributeKind::Type),
        };
        self.advance(keyword.len());
        parse(self, ty)
    }

    pub(crate) fn trailing_type(&mut self, default: Option<&Type>) -> Result<Option<Type>> {
        if self.eat(":") { self.ty().map(Some) } else { Ok(default.cloned()) }
    }

    pub(crate) fn dictionary(&mut self) -> Result<Dictionary> {
        let mut entries = Dictionary::default();
        self.expect("{")?;
        self.list_until::<(), ()>("}", |parser| {
            let (start, name) = (parser.at, parser.name()?);
            let value = if parser.eat("=") { parser.attribute()? } else { AttributeKind::Unit.into() };
            match entries.insert(name.clone(), value) {
                Some(_) => parser.fail_at(start, format!("the attribute `{name}` is given twice")),
                None => Ok(()),
            }
        })?;
        Ok(entries)
    }

    pub(crate) fn symbol_name(&mut self) -> Result<Name> {
        self.expect("@")?;
        self.name()
    }

    pub(crate) fn symbol_ref(&mut self) -> Result<Vec<Name>> {
        let mut path = vec![self.symbol_name()?];
        while self.eat("::") {
            path.push(self.symbol_name()?);
        }
        Ok(path)
    }

    fn dimension(&mut self) -> Result<Dimension> {
        if self.eat("?") { Ok(None) } else { self.integer().map(Some) }
    }

    fn strided_layout(&mut self) -> Result<StridedLayout> {
        let mut layout = StridedLayout { strides: self.list("[", "]", Self::dimension)?, offset: Some(0) };
        if self.eat(",") {
            self.expect_word("offset")?;
            self.expect(":")?;
            layout.offset = self.dimension()?;
        }
        Ok(layout)
    }

    fn distinct(&mut self) -> Result<AttributeKind> {
        self.expect("[")?;
        let id = self.integer()? as u64;
        self.expect("]")?;
        Ok(AttributeKind::Distinct { id, referenced: self.list("<", ">", Self::attribute)?.pop() })
    }

    /// A dialect's attribute or an alias; a type after it is its own only if it `may_have_type`.
    pub(crate) fn dialect_attribute(&mut self, may_have_type: bool) -> Result<Attribute> {
        let start = self.at;
        let name = self.sigil_name(b'#')?;
        match self.dialect_text(name)? {
            Some(text) if may_have_type => Ok(AttributeKind::Dialect { text, ty: self.trailing_type(None)? }.into()),
            Some(text) => Ok(AttributeKind::Dialect { text, ty: None }.into()),
            None => self.attribute_alias(name, start),
        }
    }

    fn number(&mut self, default: Option<&Type>) -> Result<Attribute> {
        let literal = self.literal()?;
        let ty = match literal.value {
            LiteralValue::Bool(_) => default.cloned(),
            _ => self.trailing_type(default)?,
        };
        let is_float = matches!(literal.value, LiteralValue::Float(_));
        let ty = ty.unwrap_or_else(|| if is_float { Type::float(Format::F64) } else { Type::integer(64) });
        Ok(match ty.as_float() {
            Some(format) => AttributeKind::Float { bits: self.float_of(literal, format)?, ty }.into(),
            None => Attribute::integer(self.integer_of(literal, &ty)?, ty),
        })
    }

    pub(crate) fn literal(&mut self) -> Result<Literal> {
        let start = self.at;
        if let word @ ("true" | "false") = self.peek_word() {
            self.advance(word.len());
            return Ok(Literal { start, end: self.token_end, value: LiteralValue::Bool(word == "true") });
        }
        let negative = self.eat("-");
        let digits = |parser: &Self, skip| skip + parser.run_length(skip, |byte| byte.is_ascii_digit());
        let whole = digits(self, 0);
        if whole == 0 || self.rest().get(whole) != Some(&b'.') {
            let make = if self.rest().starts_with(b"0x") { LiteralValue::Hexadecimal } else { LiteralValue::Decimal };
            let magnitude = self.magnitude()?;
            return Ok(Literal {
                start,
                end: self.token_end,
                value: make(if negative { -magnitude } else { magnitude }),
            });
        }
        let fraction = digits(self, whole + 1);
        let length = match self.rest()[fraction..] {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(self, fraction + 2),
            [b'e' | b'E', b'0'..=b'9', ..] => digits(self, fraction + 1),
            _ => fraction,
        };
        let magnitude: f64 = self.take(length).parse().or_else(|_| self.fail_at(start, "expected a number"))?;
        Ok(Literal {
            start,
            end: self.token_end,
            value: LiteralValue::Float(if negative { -magnitude } else { magnitude }),
        })
    }

    pub(crate) fn float_of(&mut self, literal: Literal, format: Format) -> Result<u128> {
        let bits = match &literal.value {
            LiteralValue::Float(_) if self.options.exact_decimals && format.width() > 64 => {
                format.round_decimal(&self.text[literal.start..literal.end])
            }
            LiteralValue::Float(value) => format.from_f64(*value),
            LiteralValue::Hexadecimal(bits) if bits.bits() <= format.width().into() => bits.to_u128(),
            _ => None,
        };
        let message = || format!("expected an {} such as `1.0`, or its bits in hexadecimal", format.name());
        bits.map_or_else(|| self.fail_at(literal.start, message()), Ok)
    }

    pub(crate) fn integer_of(&mut self, literal: Literal, ty: &Type) -> Result<BigInt> {
        let width = ty.bit_width().filter(|_| matches!(ty.kind(), TypeKind::Integer { .. } | TypeKind::Index));
        match (literal.value, width.map(u64::from)) {
            (LiteralValue::Bool(value), Some(1)) => Ok(value.into()),
            (LiteralValue::Decimal(value) | LiteralValue::Hexadecimal(value), Some(width)) => {
                let fits = if value.is_negative() {
                    !ty.is_unsigned() && (!&value).bits() < width
                } else {
                    value.bits() <= width
                };
                if fits { Ok(value) } else { self.fail_at(literal.start, format!("this integer does not fit {ty}")) }
            }
            _ => self.fail_at(literal.start, format!("this literal is not of type {ty}")),
        }
    }
}
