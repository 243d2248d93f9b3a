//! Builtin types. Dialect types travel as text; see [`crate::dialects`].

use std::ops::Deref;
use std::sync::Arc;

use crate::float::Format;
use crate::{Attribute, AttributeKind, DialectText, StridedLayout};

/// A shared, immutable type that compares by structure.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type(Arc<TypeKind>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Integer { width: u32, signedness: Signedness },
    Index,
    Float(Format),
    Complex(Type),
    Vector(VectorType),
    Tensor(TensorType),
    MemRef(MemRefType),
    Function(FunctionType),
    Tuple(Vec<Type>),
    None,
    Dialect(DialectText),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

/// A size, stride or offset; `None` is `?`.
pub type Dimension = Option<i64>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    pub shape: Vec<i64>,
    /// Per dimension, whether it is a multiple of `vscale`.
    pub scalable: Vec<bool>,
    pub element: Type,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    /// `None` when unranked.
    pub shape: Option<Vec<Dimension>>,
    pub element: Type,
    pub encoding: Option<Attribute>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemRefType {
    /// `None` when unranked.
    pub shape: Option<Vec<Dimension>>,
    pub element: Type,
    pub layout: Option<Attribute>,
    pub memory_space: Option<Attribute>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Self {
        Type(Arc::new(kind))
    }
}

impl Deref for Type {
    type Target = TypeKind;

    fn deref(&self) -> &TypeKind {
        &self.0
    }
}

impl Type {
    pub fn integer(width: u32) -> Type {
        TypeKind::Integer { width, signedness: Signedness::Signless }.into()
    }

    pub fn index() -> Type {
        TypeKind::Index.into()
    }

    pub fn float(format: Format) -> Type {
        TypeKind::Float(format).into()
    }

    pub fn vector(shape: &[i64], element: Type) -> Type {
        TypeKind::Vector(VectorType { shape: shape.to_vec(), scalable: vec![false; shape.len()], element }).into()
    }

    pub fn tensor(shape: impl IntoIterator<Item = Dimension>, element: Type) -> Type {
        TypeKind::Tensor(TensorType { shape: Some(shape.into_iter().collect()), element, encoding: None }).into()
    }

    pub fn kind(&self) -> &TypeKind {
        &self.0
    }

    /// The element of a vector, tensor or memref; any other type is its own element.
    pub fn element(&self) -> &Type {
        match self.kind() {
            TypeKind::Vector(VectorType { element, .. })
            | TypeKind::Tensor(TensorType { element, .. })
            | TypeKind::MemRef(MemRefType { element, .. }) => element,
            _ => self,
        }
    }

    /// The shape of a ranked vector, tensor or memref. Scalable dimensions give their base size.
    pub fn shape(&self) -> Option<Vec<Dimension>> {
        match self.kind() {
            TypeKind::Vector(vector) => Some(vector.shape.iter().copied().map(Some).collect()),
            TypeKind::Tensor(TensorType { shape, .. }) | TypeKind::MemRef(MemRefType { shape, .. }) => shape.clone(),
            _ => None,
        }
    }

    pub fn static_shape(&self) -> Option<Vec<i64>> {
        self.shape()?.into_iter().collect()
    }

    /// The number of elements, if the shape is static and the count fits.
    pub fn element_count(&self) -> Option<usize> {
        self.static_shape()?.iter().try_fold(1usize, |count, &size| count.checked_mul(usize::try_from(size).ok()?))
    }

    /// The bits in an integer or float; `index` counts as 64.
    pub fn bit_width(&self) -> Option<u32> {
        match *self.kind() {
            TypeKind::Integer { width, .. } => Some(width),
            TypeKind::Index => Some(64),
            TypeKind::Float(format) => Some(format.width()),
            _ => None,
        }
    }

    pub fn is_index(&self) -> bool {
        matches!(self.kind(), TypeKind::Index)
    }

    pub fn is_unsigned(&self) -> bool {
        matches!(self.kind(), TypeKind::Integer { signedness: Signedness::Unsigned, .. })
    }

    pub fn as_float(&self) -> Option<Format> {
        if let TypeKind::Float(format) = self.kind() { Some(*format) } else { None }
    }

    pub fn as_vector(&self) -> Option<&VectorType> {
        if let TypeKind::Vector(vector) = self.kind() { Some(vector) } else { None }
    }

    pub fn as_tensor(&self) -> Option<&TensorType> {
        if let TypeKind::Tensor(tensor) = self.kind() { Some(tensor) } else { None }
    }

    pub fn as_memref(&self) -> Option<&MemRefType> {
        if let TypeKind::MemRef(memref) = self.kind() { Some(memref) } else { None }
    }

    pub fn as_function(&self) -> Option<&FunctionType> {
        if let TypeKind::Function(function) = self.kind() { Some(function) } else { None }
    }

    pub fn as_dialect(&self) -> Option<&DialectText> {
        if let TypeKind::Dialect(text) = self.kind() { Some(text) } else { None }
    }
}

impl MemRefType {
    /// Whether elements lie in row-major order from offset zero, by the type alone.
    pub fn has_identity_layout(&self) -> bool {
        self.layout.as_ref().is_none_or(|layout| layout.as_affine_map().is_some_and(|map| map.is_identity()))
    }

    /// The layout as strides and an offset; `None` when unranked or not strided.
    pub fn strided_layout(&self) -> Option<StridedLayout> {
        let shape = self.shape.as_ref()?;
        match self.layout.as_deref() {
            _ if self.has_identity_layout() => Some(StridedLayout::row_major(shape)),
            Some(AttributeKind::Strided(layout)) if layout.strides.len() == shape.len() => Some(layout.clone()),
            Some(AttributeKind::AffineMap(map)) if map.dimensions == shape.len() => map.as_strided(),
            _ => None,
        }
    }
}
