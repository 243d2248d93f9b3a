//! The parts of a `vector.transfer_read` or `vector.transfer_write`.

use referee_ir::affine::AffineExpr;
use referee_ir::{Module, Operation, Type, ValueId, VectorType};

pub struct Transfer {
    /// What a write stores; `None` for a read.
    pub written: Option<ValueId>,
    pub vector: VectorType,
    /// A memref or a tensor, whose elements are those of the vector.
    pub source: ValueId,
    pub source_type: Type,
    pub indices: Vec<ValueId>,
    pub padding: Option<ValueId>,
    pub mask: Option<ValueId>,
    /// For each dimension of the vector, the dimension of the source that it runs along; `None` broadcasts.
    pub axes: Vec<Option<usize>>,
    pub in_bounds: Vec<bool>,
}

impl Transfer {
    pub fn of(op: &Operation, module: &Module) -> Option<Transfer> {
        let is_write = op.name.strip_prefix("vector.transfer_")? == "write";
        let (vector, source, indices, padding, mask) = match op.operand_groups()?[..] {
            [&[vector], &[source], indices, mask] if is_write => (vector, source, indices, None, mask),
            [&[source], indices, &[padding], mask] => (*op.results.first()?, source, indices, Some(padding), mask),
            _ => return None,
        };
        let axis = |result: &AffineExpr| match *result {
            AffineExpr::Dimension(axis) if axis < indices.len() => Some(Some(axis)),
            AffineExpr::Constant(0) if !is_write => Some(None),
            _ => None,
        };
        let axes: Vec<_> =
            op.attribute("permutation_map")?.as_affine_map()?.results.iter().map(axis).collect::<Option<_>>()?;
        let promised = op.integers("in_bounds").unwrap_or_default();
        let transfer = Transfer {
            written: is_write.then_some(vector),
            vector: module.type_of(vector).as_vector()?.clone(),
            source,
            source_type: module.type_of(source).clone(),
            indices: indices.into(),
            padding,
            mask: mask.first().copied(),
            in_bounds: (0..axes.len()).map(|at| axes[at].is_none() || promised.get(at) == Some(&1)).collect(),
            axes,
        };
        let Transfer { vector, source_type, axes, .. } = &transfer;
        (vector.element == *source_type.element() && axes.len() == vector.shape.len()).then_some(transfer)
    }

    /// The distance in memory between neighbours along a dimension of the source, if its type tells.
    pub fn stride(&self, axis: usize) -> Option<i64> {
        *self.source_type.as_memref()?.strided_layout()?.strides.get(axis)?
    }
}

/// Inside `vector.mask` a transfer has a mask that it does not show, and must stay the only operation.
pub fn masked_operations(root: &Operation) -> rustc_hash::FxHashSet<referee_ir::OpId> {
    root.descendants().filter(|op| op.is("vector.mask")).flat_map(Operation::children).map(|op| op.id).collect()
}
