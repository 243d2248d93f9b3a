//! LLVM cannot index an n-D vector by a variable, so its rows pass through a buffer on the stack.

use referee_ir::{MemRefType, Type, TypeKind, ValueId, VectorType};

use crate::builtin::attributes::array;
use crate::builtin::rewrite::Rewriter;

/// Stands for an operand in the position of `vector.extract` and `vector.insert`.
pub const DYNAMIC: i64 = i64::MIN;
/// Each dimension nests a loop.
const HIGHEST_RANK: usize = 64;

pub fn size(b: &Rewriter, vector: &VectorType, dimension: usize) -> ValueId {
    let size = b.index(vector.shape[dimension]);
    if vector.scalable[dimension] {
        b.binary("arith.muli", size, b.op("vector.vscale", &[]).result(&Type::index()))
    } else {
        size
    }
}

pub fn lane(b: &Rewriter, row: ValueId, index: ValueId) -> ValueId {
    b.op("vector.extract", &[row, index]).with("static_position", array(64, [DYNAMIC])).result(b.ty(row).element())
}

pub fn row_type(VectorType { shape, scalable, element }: &VectorType) -> Type {
    let last = shape.len() - 1;
    TypeKind::Vector(VectorType {
        shape: shape[last..].into(),
        scalable: scalable[last..].into(),
        element: element.clone(),
    })
    .into()
}

/// Room for one `vector`, seen as a whole and as rows.
pub fn buffer(b: &Rewriter, vector: &VectorType) -> (ValueId, ValueId) {
    let memref = |shape: &[i64], element| {
        let shape = Some(shape.iter().copied().map(Some).collect());
        Type::from(TypeKind::MemRef(MemRefType { shape, element, layout: None, memory_space: None }))
    };
    let whole = b.grouped("memref.alloca", &[&[], &[]]).result(&memref(&[], TypeKind::Vector(vector.clone()).into()));
    (
        whole,
        b.op("vector.type_cast", &[whole]).result(&memref(&vector.shape[..vector.shape.len() - 1], row_type(vector))),
    )
}

/// A vector whose rows can be picked at run time.
pub enum Rows {
    One(ValueId),
    Buffer(ValueId),
}

impl Rows {
    /// A buffer has a fixed number of rows.
    pub fn can_hold(vector: &VectorType) -> bool {
        vector.scalable.split_last().is_some_and(|(_, outer)| outer.len() < HIGHEST_RANK && !outer.contains(&true))
    }

    pub fn holding(b: &Rewriter, vector: ValueId) -> Option<Rows> {
        let ty = b.ty(vector);
        let ty = ty.as_vector()?;
        if ty.shape.len() == 1 {
            return Some(Rows::One(vector));
        }
        let (whole, rows) = buffer(b, ty);
        b.op("memref.store", &[vector, whole]).done();
        Some(Rows::Buffer(rows))
    }

    pub fn get(&self, b: &Rewriter, position: &[ValueId]) -> ValueId {
        match *self {
            Rows::One(row) => row,
            Rows::Buffer(rows) => b.op("memref.load", &[&[rows], position].concat()).result(b.ty(rows).element()),
        }
    }
}
