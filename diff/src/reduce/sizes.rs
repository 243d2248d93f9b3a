//! Shrinks shapes, trip counts and constants, and measures a program.

use std::collections::BTreeSet;

use referee_ir::affine::{AffineExpr, AffineMap};
use referee_ir::{Attribute, AttributeKind, Dictionary, Elements, Module, Operation, Type, TypeKind, ValueId};

use super::tree;

/// Every accepted edit lowers it, so reducing ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    pub operations: usize,
    /// Operands, results, block arguments and attributes.
    parts: usize,
    /// The sum of all sizes.
    magnitude: u128,
}

fn defined(op: &Operation) -> impl Iterator<Item = ValueId> {
    op.results.iter().chain(op.blocks().flat_map(|block| &block.arguments)).copied()
}

/// The numbers in `attribute` that may be sizes or bounds.
fn sizes_in(attribute: &Attribute) -> Vec<i64> {
    let constant = |expr: &AffineExpr| if let AffineExpr::Constant(value) = *expr { Some(value) } else { None };
    match attribute.kind() {
        AttributeKind::Integer { ty, .. } if ty.is_index() => attribute.as_integer().into_iter().collect(),
        AttributeKind::AffineMap(map) => map.results.iter().filter_map(constant).collect(),
        _ => Vec::new(),
    }
}

/// Each size of a shape, `index` constant and constant bound, as often as it occurs.
fn all_sizes(module: &Module) -> impl Iterator<Item = i64> {
    module.root.descendants().flat_map(|op| {
        let of_shapes = defined(op).filter_map(|value| module.type_of(value).shape()).flatten().flatten();
        of_shapes.chain(op.all_attributes().flat_map(|(_, attribute)| sizes_in(attribute)))
    })
}

impl Weight {
    pub fn of(module: &Module) -> Weight {
        let parts = |op: &Operation| 2 * op.operands.len() + defined(op).count() + op.all_attributes().count();
        Weight {
            operations: module.root.descendants().count(),
            parts: module.root.descendants().map(parts).sum(),
            magnitude: all_sizes(module).map(|size| u128::from(size.unsigned_abs())).sum(),
        }
    }
}

/// One size in place of another throughout, so that shapes, bounds and slices that matched still do.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resize {
    from: i64,
    to: i64,
}

impl Resize {
    pub fn all(module: &Module) -> Vec<Resize> {
        let smaller = |from: i64| BTreeSet::from([1, 2, 3, 4, from / 2]).into_iter().filter(move |&to| to < from);
        let sizes: BTreeSet<_> = all_sizes(module).filter(|&size| size > 1).collect();
        sizes.into_iter().rev().flat_map(|from| smaller(from).map(move |to| Resize { from, to })).collect()
    }

    fn size(self, size: i64) -> i64 {
        if size == self.from { self.to } else { size }
    }

    fn ty(self, ty: &Type) -> Type {
        let shape = || ty.shape().map(|shape| shape.iter().map(|size| size.map(|it| self.size(it))).collect());
        let types = |types: &[Type]| types.iter().map(|ty| self.ty(ty)).collect();
        match ty.kind() {
            TypeKind::Vector(vector) => {
                let shape = vector.shape.iter().map(|&size| self.size(size)).collect();
                TypeKind::Vector(referee_ir::VectorType { shape, ..vector.clone() })
            }
            TypeKind::Tensor(tensor) => TypeKind::Tensor(referee_ir::TensorType { shape: shape(), ..tensor.clone() }),
            TypeKind::MemRef(memref) => TypeKind::MemRef(referee_ir::MemRefType { shape: shape(), ..memref.clone() }),
            TypeKind::Function(it) => {
                TypeKind::Function(referee_ir::FunctionType { inputs: types(&it.inputs), results: types(&it.results) })
            }
            _ => return ty.clone(),
        }
        .into()
    }

    /// The first of the numbers, as many as the smaller shape holds.
    fn elements(self, elements: &Elements) -> Option<Elements> {
        let ty = self.ty(elements.ty());
        let parts = if Elements::number_type(&ty) == ty.element() { 1 } else { 2 };
        let bytes: Vec<_> = elements.numbers().take(parts * ty.element_count()?).flatten().copied().collect();
        Elements::new(ty, &bytes)
    }

    fn attribute(self, attribute: &Attribute) -> Option<Attribute> {
        let expr = |expr: &AffineExpr| {
            if let AffineExpr::Constant(size) = *expr { AffineExpr::Constant(self.size(size)) } else { expr.clone() }
        };
        let kind = match attribute.kind() {
            AttributeKind::Type(ty) => AttributeKind::Type(self.ty(ty)),
            AttributeKind::Integer { ty, .. } if ty.is_index() => {
                return Some(Attribute::integer(self.size(attribute.as_integer()?), ty.clone()));
            }
            AttributeKind::Dense(elements) => AttributeKind::Dense(self.elements(elements)?),
            // Narrower arrays count operands.
            AttributeKind::DenseArray(array) if array.ty().element().bit_width() == Some(64) => {
                let sizes: Vec<_> = array.integers()?.into_iter().map(|size| self.size(size)).collect();
                AttributeKind::DenseArray(Elements::from_integers(array.ty().clone(), &sizes)?)
            }
            AttributeKind::AffineMap(map) => {
                AttributeKind::AffineMap(AffineMap { results: map.results.iter().map(expr).collect(), ..map.clone() })
            }
            _ => return None,
        };
        Some(kind.into())
    }

    fn dictionary(self, entries: &mut Dictionary) {
        for (name, attribute) in entries.clone().iter() {
            self.attribute(attribute).and_then(|resized| entries.insert(name.clone(), resized));
        }
    }

    pub fn apply(self, module: &mut Module) {
        tree::with_root(module, |module, root| {
            root.walk_mut(&mut |op| {
                defined(op).for_each(|value| module.set_type(value, self.ty(module.type_of(value))));
                self.dictionary(&mut op.properties);
                self.dictionary(&mut op.attributes);
            });
        });
    }
}
