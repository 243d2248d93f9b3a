//! Builtin attributes. Dialect attributes travel as text.

use std::ops::Deref;
use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

use crate::affine::{AffineMap, IntegerSet};
use crate::{Dimension, Elements, Location, Name, Type};

/// A shared, immutable attribute that compares by structure.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute(Arc<AttributeKind>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum AttributeKind {
    Unit,
    /// Signless values are kept in their signed reading, but `true` is 1.
    Integer {
        value: BigInt,
        ty: Type,
    },
    Float {
        bits: u128,
        ty: Type,
    },
    String {
        bytes: Vec<u8>,
        ty: Option<Type>,
    },
    Type(Type),
    Array(Vec<Attribute>),
    Dictionary(Dictionary),
    /// `@outer::@inner`, outermost first.
    SymbolRef(Vec<Name>),
    /// `array<i32: 1, 2>`, held as a one-dimensional tensor.
    DenseArray(Elements),
    Dense(Elements),
    /// Names a blob in [`crate::Module::resources`].
    DenseResource {
        key: Name,
        ty: Type,
    },
    /// `values[n]` stands at the `n`th run of `rank` indices; all else is zero.
    Sparse {
        indices: Vec<i64>,
        values: Elements,
        ty: Type,
    },
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    Strided(StridedLayout),
    Location(Location),
    Distinct {
        id: u64,
        referenced: Option<Attribute>,
    },
    /// Dense elements of a non-numeric type, as written between the angle brackets.
    DenseStrings {
        text: String,
        ty: Type,
    },
    Dialect {
        text: DialectText,
        ty: Option<Type>,
    },
}

/// A dialect's type or attribute, `name<body>` after the sigil, with aliases expanded.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DialectText {
    pub name: Name,
    pub body: Option<Box<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StridedLayout {
    pub strides: Vec<Dimension>,
    pub offset: Dimension,
}

/// Named attributes, sorted by name. Copies share them until one changes, and an empty one holds nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dictionary(Option<Arc<Entries>>);

type Entries = smallvec::SmallVec<[(Name, Attribute); 2]>;

impl From<AttributeKind> for Attribute {
    fn from(kind: AttributeKind) -> Self {
        Attribute(Arc::new(kind))
    }
}

impl Deref for Attribute {
    type Target = AttributeKind;

    fn deref(&self) -> &AttributeKind {
        &self.0
    }
}

impl Attribute {
    /// An integer attribute, wrapped to the width of `ty`.
    pub fn integer(value: impl Into<BigInt>, ty: Type) -> Attribute {
        let (mut value, width) = (value.into(), u64::from(ty.bit_width().unwrap_or(64)));
        let unsigned = ty.is_unsigned() || width <= 1;
        if value.bits() >= width || (unsigned && value < BigInt::ZERO) {
            let modulus = BigInt::from(1) << width;
            value &= &modulus - 1;
            if !unsigned && value.bit(width - 1) {
                value -= modulus;
            }
        }
        AttributeKind::Integer { value, ty }.into()
    }

    pub fn string(text: &str) -> Attribute {
        AttributeKind::String { bytes: text.into(), ty: None }.into()
    }

    pub fn kind(&self) -> &AttributeKind {
        &self.0
    }

    /// The type of a typed attribute.
    pub fn ty(&self) -> Option<&Type> {
        match self.kind() {
            AttributeKind::Integer { ty, .. }
            | AttributeKind::Float { ty, .. }
            | AttributeKind::DenseResource { ty, .. }
            | AttributeKind::DenseStrings { ty, .. }
            | AttributeKind::Sparse { ty, .. } => Some(ty),
            AttributeKind::Dense(elements) => Some(elements.ty()),
            AttributeKind::String { ty, .. } | AttributeKind::Dialect { ty, .. } => ty.as_ref(),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let AttributeKind::Integer { value, .. } = self.kind() { value.to_i64() } else { None }
    }

    /// `true`, `false`, or a unit attribute, which is true by being there.
    pub fn as_bool(&self) -> Option<bool> {
        match self.kind() {
            AttributeKind::Integer { value, .. } => Some(!value.is_zero()),
            AttributeKind::Unit => Some(true),
            _ => None,
        }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let AttributeKind::Float { bits, ty } = self.kind() { Some(ty.as_float()?.to_f64(*bits)) } else { None }
    }

    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let AttributeKind::String { bytes, .. } = self.kind() { Some(bytes) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self.as_bytes()?).ok()
    }

    pub fn as_type(&self) -> Option<&Type> {
        if let AttributeKind::Type(ty) = self.kind() { Some(ty) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Attribute]> {
        if let AttributeKind::Array(items) = self.kind() { Some(items) } else { None }
    }

    pub fn as_dictionary(&self) -> Option<&Dictionary> {
        if let AttributeKind::Dictionary(entries) = self.kind() { Some(entries) } else { None }
    }

    pub fn as_symbol_ref(&self) -> Option<&[Name]> {
        if let AttributeKind::SymbolRef(path) = self.kind() { Some(path) } else { None }
    }

    pub fn as_affine_map(&self) -> Option<&AffineMap> {
        if let AttributeKind::AffineMap(map) = self.kind() { Some(map) } else { None }
    }

    pub fn as_dialect(&self) -> Option<&DialectText> {
        if let AttributeKind::Dialect { text, .. } = self.kind() { Some(text) } else { None }
    }

    /// A list of integers in any of its spellings: `array<i64: 1>`, `[1]` or `dense<[1]>`.
    pub fn as_integers(&self) -> Option<Vec<i64>> {
        match self.kind() {
            AttributeKind::Array(items) => items.iter().map(Attribute::as_integer).collect(),
            AttributeKind::DenseArray(elements) | AttributeKind::Dense(elements) => elements.integers(),
            _ => None,
        }
    }

    /// The words of an enum or flag set: `#arith.fastmath<nnan,ninf>`, `#index<cmp_predicate slt>` or `"slt"`.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let dialect = self.as_dialect();
        let text = dialect.and_then(|text| text.body.as_deref()).or(self.as_str()).unwrap_or("");
        let mnemonic_in_body = dialect.is_some_and(|text| !text.name.contains('.'));
        text.split([',', ' ', '|', '<', '>']).filter(|word| !word.is_empty()).skip(mnemonic_in_body.into())
    }
}

impl StridedLayout {
    pub fn row_major(shape: &[Dimension]) -> StridedLayout {
        let mut strides = vec![Some(1); shape.len()];
        for axis in (1..shape.len()).rev() {
            strides[axis - 1] =
                strides[axis].zip(shape[axis]).and_then(|(stride, size)| i64::checked_mul(stride, size));
        }
        StridedLayout { strides, offset: Some(0) }
    }
}

impl Dictionary {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.find(name).ok().map(|at| &self.entries()[at].1)
    }

    /// Sets an entry and returns the one it replaces.
    pub fn insert(&mut self, name: impl Into<Name>, value: Attribute) -> Option<Attribute> {
        let name = name.into();
        let (found, entries) = (self.find(&name), Arc::make_mut(self.0.get_or_insert_default()));
        match found {
            Ok(at) => Some(std::mem::replace(&mut entries[at].1, value)),
            Err(at) => {
                entries.insert(at, (name, value));
                None
            }
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        let at = self.find(name).ok()?;
        let (_, removed) = Arc::make_mut(self.0.as_mut()?).remove(at);
        self.0.take_if(|entries| entries.is_empty());
        Some(removed)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Name, &Attribute)> {
        self.entries().iter().map(|(name, value)| (name, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn entries(&self) -> &[(Name, Attribute)] {
        self.0.as_ref().map_or(&[], |entries| entries)
    }

    fn find(&self, name: &str) -> Result<usize, usize> {
        self.entries().binary_search_by(|(key, _)| (**key).cmp(name))
    }
}
