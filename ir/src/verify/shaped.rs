//! Operations on memrefs, tensors and vectors.

use super::types::alike;
use super::{Check, Verifier, require};
use crate::{Operation, Type, ValueId};

impl Verifier<'_> {
    pub(super) fn shaped(&self, op: &Operation) -> Check {
        match (&*op.name, &op.operands[..], &op.results[..]) {
            ("memref.load" | "tensor.extract", [source, indices @ ..], [element])
            | ("memref.store" | "tensor.insert", [element, source, indices @ ..], _) => {
                self.element(*source, *element).and_then(|()| self.indices(*source, indices))
            }
            ("affine.load", [source, operands @ ..], [element])
            | ("affine.store", [element, source, operands @ ..], []) => {
                self.element(*source, *element).and_then(|()| self.map_inputs(op, operands))
            }
            ("vector.load", [source, indices @ ..], [_]) | ("vector.store", [_, source, indices @ ..], []) => {
                self.indices(*source, indices)
            }
            ("affine.apply" | "affine.min" | "affine.max", operands, [_]) => self.map_inputs(op, operands),
            (
                "memref.load" | "memref.store" | "tensor.extract" | "tensor.insert" | "affine.load" | "affine.store"
                | "vector.load" | "vector.store" | "affine.apply" | "affine.min" | "affine.max",
                ..,
            ) => Err("has the wrong number of operands or results".into()),
            ("vector.transfer_read" | "vector.transfer_write", ..) => {
                let source = usize::from(op.is("vector.transfer_write"));
                match op.operand_groups().as_deref().and_then(|groups| groups.get(source..)) {
                    Some([[source], indices, ..]) => self.indices(*source, indices),
                    _ => Err("needs `operandSegmentSizes` that fit its operands".into()),
                }
            }
            ("tensor.concat", parts, [result]) => parts.iter().try_for_each(|&part| self.same_elements(part, *result)),
            (
                "tensor.cast"
                | "tensor.collapse_shape"
                | "tensor.expand_shape"
                | "tensor.extract_slice"
                | "tensor.gather"
                | "tensor.insert_slice"
                | "tensor.pad"
                | "tensor.reshape"
                | "tensor.scatter",
                [source, ..],
                [result],
            ) => self.same_elements(*source, *result),
            ("tensor.empty", sizes, [result]) => self.dynamic_sizes(*result, sizes),
            ("memref.alloc" | "memref.alloca", _, [result]) => match op.operand_groups().as_deref() {
                Some([sizes, _]) => self.dynamic_sizes(*result, sizes),
                _ => Ok(()),
            },
            ("memref.get_global", ..) => self.referenced(op, "name").map(drop),
            _ if op.dialect() == "linalg" && !op.regions.is_empty() => self.structured(op),
            _ => Ok(()),
        }
    }

    fn element(&self, source: ValueId, element: ValueId) -> Check {
        let (source, element) = (self.ty(source), self.ty(element));
        if alike(source.element(), element) { Ok(()) } else { Err(format!("moves {element} to or from {source}")) }
    }

    fn same_elements(&self, source: ValueId, result: ValueId) -> Check {
        let (source, result) = (self.ty(source), self.ty(result));
        if alike(source.element(), result.element()) { Ok(()) } else { Err(format!("turns {source} into {result}")) }
    }

    fn indices(&self, source: ValueId, indices: &[ValueId]) -> Check {
        let Some(shape) = self.ty(source).shape() else { return Ok(()) };
        self.matching("has the indices", indices, "its rank asks for", &vec![Type::index(); shape.len()])
    }

    fn map_inputs(&self, op: &Operation, operands: &[ValueId]) -> Check {
        let map = op.attribute("map").and_then(|map| map.as_affine_map()).ok_or("needs a `map`")?;
        self.matching("passes", operands, "its map takes", &vec![Type::index(); map.dimensions + map.symbols])
    }

    fn dynamic_sizes(&self, result: ValueId, sizes: &[ValueId]) -> Check {
        let count = self.ty(result).shape().iter().flatten().filter(|size| size.is_none()).count();
        self.matching("has the sizes", sizes, "its type asks for", &vec![Type::index(); count])
    }

    /// MLIR 16 and 17 meant to let `linalg.generic` and the named operations read a tensor into a buffer.
    fn structured(&self, op: &Operation) -> Check {
        let has = |is_kind: fn(&Type) -> bool| op.operands.iter().any(|&operand| is_kind(self.ty(operand)));
        let mixes = has(|ty| ty.as_memref().is_some()) && has(|ty| ty.as_tensor().is_some());
        let is_old_style = op.results.is_empty() && !op.is("linalg.map");
        require(!mixes || is_old_style, "mixes a buffer with a tensor: its operands must be all one or all the other")
    }
}
