//! The ways in which custom syntax spells one attribute.

use super::notation::{call, number};
use crate::print::{Commas, Identifier, Quoted};
use crate::read::{Parser, Result, is_identifier_byte};
use crate::{Attribute, AttributeKind, DialectText, Elements, Type, read_type};

type Numbered = Vec<(&'static str, i64)>;

#[derive(Clone)]
pub(super) enum Field {
    /// As in generic form.
    Any,
    /// As in generic form, and known to be an array.
    Bracketed,
    /// A unit attribute, there if this word is.
    Unit(&'static str),
    Integer(Type),
    /// `1, 2` for `array<i64: 1, 2>`.
    DenseArray(u32),
    /// `1, 2` for `[1 : i32, 2 : i32]`.
    Integers(Type),
    String,
    /// One of these words, kept as a string.
    Keyword(Vec<&'static str>),
    /// `@name`, kept as a string.
    Name,
    Symbol,
    Symbols,
    Type,
    /// An affine map without `affine_map<...>` around it.
    Map,
    /// A word, kept as its number.
    Enum {
        ty: Type,
        words: Numbered,
        quoted: bool,
    },
    /// Words, kept as the bits of an `i32`.
    Flags {
        separator: &'static str,
        words: Numbered,
    },
    /// A dialect's attribute without its name.
    Dialect {
        name: &'static str,
        dress: Dress,
        words: Vec<&'static str>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dress {
    Bare,
    Quoted,
    Angled,
}

pub(super) fn dense_array(width: u32, values: &[i64]) -> Attribute {
    let ty = Type::tensor([Some(values.len() as i64)], Type::integer(width));
    AttributeKind::DenseArray(Elements::from_integers(ty, values).expect("the values fill their own shape")).into()
}

/// `#dialect.mnemonic<body>`; or `#dialect<mnemonic body>`, if `name` is `#dialect:mnemonic`.
pub(super) fn dialect_attribute(name: &str, body: &str) -> Attribute {
    let (name, body) = match name[1..].split_once(':') {
        Some((dialect, mnemonic)) => (dialect, format!("{mnemonic} {body}")),
        None => (&name[1..], body.into()),
    };
    AttributeKind::Dialect { text: DialectText { name: name.into(), body: Some(body.into()) }, ty: None }.into()
}

/// The reverse of [`dialect_attribute`].
pub(super) fn dialect_body<'a>(name: &str, attribute: &'a Attribute) -> Option<&'a str> {
    let (name, mnemonic) = name[1..].split_once(':').unwrap_or((&name[1..], ""));
    let text = attribute.as_dialect().filter(|text| &*text.name == name)?;
    Some(text.body.as_deref()?.strip_prefix(mnemonic)?.trim_start())
}

pub(super) fn is_flag_list(text: &str) -> bool {
    text.bytes().all(|byte| is_identifier_byte(byte) || b"|, ".contains(&byte))
}

/// Words count up from zero; `word:number` jumps.
fn numbered(words: &[&'static str]) -> Numbered {
    let next = |last: &mut i64, word: &&'static str| {
        let (word, jump) = word.split_once(':').map_or((*word, None), |(word, to)| (word, Some(number(to) as i64)));
        *last = jump.unwrap_or(*last + 1);
        Some((word, *last))
    };
    words.iter().scan(-1, next).collect()
}

impl<'t> Parser<'t> {
    /// A word, with or without quotes.
    pub(super) fn enum_word(&mut self) -> Result<&'t str> {
        if self.peek() == Some(b'"') { self.raw_string() } else { self.word() }
    }

    fn one_of(&mut self, words: &Numbered) -> Result<i64> {
        let (start, word) = (self.at, self.enum_word()?);
        match words.iter().find(|(known, _)| *known == word) {
            Some(&(_, number)) => Ok(number),
            None => self.fail_at(start, format!("expected one of {}", Commas(words.iter().map(|(word, _)| word)))),
        }
    }

    pub(super) fn at_integer(&self) -> bool {
        matches!(self.peek(), Some(b'-' | b'0'..=b'9'))
    }

    /// An integer that `width` bits can hold, signed or not.
    pub(super) fn integer_within(&mut self, width: u32) -> Result<i64> {
        let (start, value) = (self.at, self.integer()?);
        let fits = width >= 64 || (-1i128 << width.saturating_sub(1)..1 << width).contains(&value.into());
        if fits { Ok(value) } else { self.fail_at(start, format!("this integer does not fit {width} bits")) }
    }

    fn integers(&mut self, width: u32) -> Result<Vec<i64>> {
        let item = |parser: &mut Self| {
            let value = parser.integer_within(width)?;
            parser.trailing_type(None).map(|_| value)
        };
        if self.at_integer() { self.separated(item) } else { Ok(Vec::new()) }
    }
}

impl Field {
    pub fn described(token: &'static str) -> Field {
        let ty = |text| read_type(text).expect("a table's type is valid");
        let dialect = |name, dress, words: &[&'static str]| Field::Dialect { name, dress, words: words.to_vec() };
        let (kind, arguments) = call(token);
        match (kind, &arguments[..]) {
            ("any", []) => Field::Any,
            ("bracketed", []) => Field::Bracketed,
            ("unit", [word]) => Field::Unit(word),
            ("int", [integer]) => Field::Integer(ty(integer)),
            ("array", [integer]) => Field::DenseArray(number(&integer[1..]) as u32),
            ("ints", [integer]) => Field::Integers(ty(integer)),
            ("string", []) => Field::String,
            ("keyword", words) => Field::Keyword(words.to_vec()),
            ("name", []) => Field::Name,
            ("symbol", []) => Field::Symbol,
            ("symbols", []) => Field::Symbols,
            ("type", []) => Field::Type,
            ("map", []) => Field::Map,
            ("enum" | "quoted_enum", [integer, words @ ..]) => {
                Field::Enum { ty: ty(integer), words: numbered(words), quoted: kind != "enum" }
            }
            ("commas", words) => Field::Flags { separator: ",", words: numbered(words) },
            ("bars", words) => Field::Flags { separator: "|", words: numbered(words) },
            ("word", [name, words @ ..]) => dialect(name, Dress::Bare, words),
            ("quoted", [name]) => dialect(name, Dress::Quoted, &[]),
            ("angled", [name]) => dialect(name, Dress::Angled, &[]),
            _ => panic!("`{token}` is not a kind of attribute"),
        }
    }

    /// Whether this is what comes next.
    pub fn starts(&self, parser: &Parser) -> bool {
        let (next, word) = (parser.peek().unwrap_or(0), parser.peek_word());
        match self {
            Field::Any | Field::Type | Field::Map => !matches!(next, b')' | b'>' | b'='),
            Field::Bracketed => next == b'[',
            Field::Unit(wanted) => word == *wanted,
            Field::Integer(_) | Field::DenseArray(_) | Field::Integers(_) => parser.at_integer(),
            Field::String | Field::Enum { quoted: true, .. } | Field::Dialect { dress: Dress::Quoted, .. } => {
                next == b'"'
            }
            Field::Name | Field::Symbol | Field::Symbols => next == b'@',
            Field::Enum { words, .. } | Field::Flags { words, .. } => words.iter().any(|(known, _)| *known == word),
            Field::Dialect { dress: Dress::Angled, .. } => matches!(next, b'<' | b'#'),
            Field::Keyword(words) | Field::Dialect { words, .. } => {
                words.contains(&word) || (words.is_empty() && !word.is_empty())
            }
        }
    }

    pub fn read(&self, parser: &mut Parser) -> Result<Attribute> {
        let symbol = |parser: &mut Parser| Ok(AttributeKind::SymbolRef(parser.symbol_ref()?).into());
        Ok(match self {
            Field::Any | Field::Bracketed => parser.attribute()?,
            Field::Unit(word) => parser.expect_word(word).map(|()| AttributeKind::Unit.into())?,
            Field::Integer(ty) => Attribute::integer(parser.integer_within(ty.bit_width().unwrap_or(64))?, ty.clone()),
            Field::DenseArray(width) => dense_array(*width, &parser.integers(*width)?),
            Field::Integers(ty) => {
                let values = parser.integers(ty.bit_width().unwrap_or(64))?;
                AttributeKind::Array(values.into_iter().map(|n| Attribute::integer(n, ty.clone())).collect()).into()
            }
            Field::String => AttributeKind::String { bytes: parser.string()?, ty: None }.into(),
            Field::Keyword(_) => Attribute::string(parser.word()?),
            Field::Name => Attribute::string(&parser.symbol_name()?),
            Field::Symbol => symbol(parser)?,
            Field::Symbols => AttributeKind::Array(parser.separated(symbol)?).into(),
            Field::Type => AttributeKind::Type(parser.ty()?).into(),
            Field::Map => AttributeKind::AffineMap(parser.affine_map()?).into(),
            Field::Enum { ty, words, .. } => Attribute::integer(parser.one_of(words)?, ty.clone()),
            Field::Flags { separator, words } => {
                let mut bits = parser.one_of(words)?;
                while parser.eat(separator) {
                    bits |= parser.one_of(words)?;
                }
                Attribute::integer(bits, Type::integer(32))
            }
            Field::Dialect { name, dress, words } => match parser.peek() {
                Some(b'#') => parser.dialect_attribute(false)?,
                Some(b'<') if *dress == Dress::Angled => dialect_attribute(name, parser.balanced_body()?.trim()),
                _ if words.is_empty() || self.starts(parser) => match (parser.at, parser.enum_word()?) {
                    (_, word) if is_flag_list(word) => dialect_attribute(name, word),
                    (start, _) => return parser.fail_at(start, "expected the name of a case"),
                },
                _ => return parser.expected(&format!("one of {}", Commas(words))),
            },
        })
    }

    /// `None` unless the text would read back as `value`.
    pub fn spell(&self, value: &Attribute) -> Option<String> {
        let integer = |value: &Attribute, ty: &Type| value.as_integer().filter(|_| value.ty() == Some(ty));
        Some(match (self, value.kind()) {
            (Field::Any, _) | (Field::Bracketed, AttributeKind::Array(_)) => value.to_string(),
            (Field::Symbol, AttributeKind::SymbolRef(_)) | (Field::Type, AttributeKind::Type(_)) => value.to_string(),
            (Field::Unit(word), AttributeKind::Unit) => word.to_string(),
            (Field::Integer(ty), _) => integer(value, ty)?.to_string(),
            (Field::DenseArray(width), _) => {
                Commas(value.as_integers().filter(|all| *value == dense_array(*width, all))?).to_string()
            }
            (Field::Integers(ty), AttributeKind::Array(items)) => {
                Commas(items.iter().map(|item| integer(item, ty)).collect::<Option<Vec<_>>>()?).to_string()
            }
            (Field::String, AttributeKind::String { bytes, ty: None }) => Quoted(bytes).to_string(),
            (Field::Keyword(words), _) => value.as_str().filter(|word| words.contains(word))?.into(),
            (Field::Name, _) => format!("@{}", Identifier(value.as_str()?)),
            (Field::Symbols, AttributeKind::Array(items)) => Commas(items).to_string(),
            (Field::Map, AttributeKind::AffineMap(map)) => map.to_string(),
            (Field::Enum { ty, words, quoted }, _) => {
                let (word, _) = words.iter().find(|(_, number)| Some(*number) == integer(value, ty))?;
                if *quoted { format!("\"{word}\"") } else { word.to_string() }
            }
            (Field::Flags { separator, words }, _) => {
                let mut bits = value.as_integer()?;
                let mut take = |wanted: i64| (wanted != 0 && bits & wanted == wanted).then(|| bits &= !wanted);
                let present: Vec<_> = words.iter().filter_map(|&(word, wanted)| take(wanted).map(|()| word)).collect();
                (bits == 0).then(|| present.join(if *separator == "," { ", " } else { separator }))?
            }
            (Field::Dialect { name, dress, words }, _) => {
                let body = dialect_body(name, value).filter(|body| words.is_empty() || words.contains(body))?;
                match dress {
                    Dress::Bare | Dress::Quoted if !is_flag_list(body) => return None,
                    Dress::Bare if !body.starts_with(|first: char| first.is_ascii_alphabetic()) => return None,
                    Dress::Bare => body.into(),
                    Dress::Quoted => format!("\"{body}\""),
                    Dress::Angled => format!("<{body}>"),
                }
            }
            _ => return None,
        })
    }
}
