//! `--convert-vector-to-scf`: a transfer becomes loops over the rows of its vector.
//!
//! A row that is contiguous in memory moves by a 1-D transfer, and any other one element at a time.

mod print;
mod rows;

use referee_ir::affine::{AffineExpr, AffineMap};
use referee_ir::{AttributeKind, Operation, Type, TypeKind, ValueId, VectorType, VerifyError};

use super::attributes::{array, integer};
use super::rewrite::{Rewriter, Rewritten};
use super::structured::Compare;
use super::transfer::{Transfer, masked_operations};
use rows::{DYNAMIC, Rows, buffer, lane, row_type, size};

pub fn run(b: &Rewriter, root: &mut Operation) -> Result<(), VerifyError> {
    let masked = masked_operations(root);
    b.rewrite(root, &|b, op| match &*op.name {
        "vector.print" => print::lower(b, op),
        _ => lower(b, &b.read(|module| Transfer::of(op, module)).filter(|_| !masked.contains(&op.id))?),
    })
}

fn lower(b: &Rewriter, transfer: &Transfer) -> Rewritten {
    let (vector, rank) = (&transfer.vector, transfer.axes.len());
    let is_tensor = transfer.source_type.as_tensor().is_some();
    if !Rows::can_hold(vector) {
        return None;
    }
    let last = transfer.axes[rank - 1];
    let is_contiguous = last.is_some_and(|axis| axis + 1 == transfer.indices.len() && transfer.stride(axis) == Some(1));
    // As in MLIR, tensors are left for after bufferization, except the one element of a rank-0 tensor.
    if (rank == 1 && is_contiguous) || (is_tensor && !transfer.indices.is_empty()) {
        return None;
    }
    let mask = match transfer.mask {
        Some(mask) => Some(Rows::holding(b, in_vector_order(b, mask, transfer)?)?),
        None => None,
    };
    let loops = Loops { b, transfer, mask, is_contiguous };
    match transfer.written {
        Some(written) => {
            let rows = Rows::holding(b, written)?;
            loops.each_row(&[], &|position| {
                let row = rows.get(b, position);
                loops.within_bounds(position, 0, None, || loops.write_row(position, row));
            });
            Some(Vec::new())
        }
        None if rank == 1 => {
            Some(loops.read_row(&[], b.op("vector.broadcast", &[transfer.padding?]).result(&row_type(vector))))
        }
        None => {
            let (whole, rows) = buffer(b, vector);
            let padding = b.op("vector.broadcast", &[transfer.padding?]).result(&row_type(vector));
            loops.each_row(&[], &|position| {
                let row = loops.within_bounds(position, 0, Some(padding), || loops.read_row(position, padding));
                b.op("memref.store", &[&row[..], &[rows], position].concat()).done();
            });
            Some(vec![b.op("memref.load", &[whole]).result(b.ty(whole).element())])
        }
    }
}

/// A mask has the dimensions that are not broadcast, in the order of the source's.
fn in_vector_order(b: &Rewriter, mask: ValueId, transfer: &Transfer) -> Option<ValueId> {
    let axes: Vec<usize> = transfer.axes.iter().flatten().copied().collect();
    let order: Vec<usize> = axes.iter().map(|axis| axes.iter().filter(|&other| other < axis).count()).collect();
    let ty = b.ty(mask);
    let ty = ty.as_vector().filter(|ty| ty.shape.len() == axes.len() && !axes.is_empty())?;
    if order.is_sorted() {
        return Some(mask);
    }
    let (shape, scalable) = order.iter().map(|&at| (ty.shape[at], ty.scalable[at])).unzip();
    let transposed = TypeKind::Vector(VectorType { shape, scalable, element: ty.element.clone() }).into();
    let permutation = array(64, order.iter().map(|&at| at as i64));
    Some(b.op("vector.transpose", &[mask]).with("permutation", permutation).result(&transposed))
}

/// A position is one loop counter for each of the first dimensions of the vector.
struct Loops<'a> {
    b: &'a Rewriter,
    transfer: &'a Transfer,
    mask: Option<Rows>,
    is_contiguous: bool,
}

impl Loops<'_> {
    fn each_row(&self, outer: &[ValueId], visit: &dyn Fn(&[ValueId])) {
        if outer.len() + 1 == self.transfer.axes.len() {
            return visit(outer);
        }
        self.b.count_to(size(self.b, &self.transfer.vector, outer.len()), &[], |counter, _| {
            self.each_row(&[outer, &[counter]].concat(), visit);
            Vec::new()
        });
    }

    fn indices(&self, position: &[ValueId]) -> Vec<ValueId> {
        let mut indices = self.transfer.indices.clone();
        for (axis, &counter) in
            self.transfer.axes.iter().zip(position).filter_map(|(axis, counter)| Some(((*axis)?, counter)))
        {
            indices[axis] = self.b.binary("arith.addi", indices[axis], counter);
        }
        indices
    }

    /// The counters that the mask varies with.
    fn mask_position(&self, position: &[ValueId]) -> Vec<ValueId> {
        position.iter().zip(&self.transfer.axes).filter_map(|(&counter, axis)| axis.map(|_| counter)).collect()
    }

    /// Runs `access` if the dimensions of `position` from `first` on are inside the source, and its mask bit,
    /// where it names one element, is set. Otherwise gives `fallback`.
    fn within_bounds(
        &self,
        position: &[ValueId],
        first: usize,
        fallback: Option<ValueId>,
        access: impl FnOnce() -> Vec<ValueId>,
    ) -> Vec<ValueId> {
        let (b, transfer) = (self.b, self.transfer);
        let unsure = (first..position.len()).filter(|&at| !transfer.in_bounds[at]);
        let inside = unsure.filter_map(|at| Some((transfer.axes[at]?, position[at]))).map(|(axis, counter)| {
            let size = b.op("memref.dim", &[transfer.source, b.index(axis as i64)]).result(&Type::index());
            b.compare(b.binary("arith.addi", transfer.indices[axis], counter), Compare::UnsignedBelow, size)
        });
        let bit = self.mask.as_ref().filter(|_| position.len() == transfer.axes.len()).and_then(|mask| {
            self.mask_position(position).split_last().map(|(&counter, row)| lane(self.b, mask.get(b, row), counter))
        });
        match b.fold("arith.andi", inside.chain(bit)) {
            Some(condition) => b.choose(condition, access, fallback.as_slice()),
            None => access(),
        }
    }

    /// The 1-D transfer of a contiguous row. `value` is the padding of a read or the row of a write.
    fn whole_row(&self, position: &[ValueId], value: ValueId) -> Vec<ValueId> {
        let (b, transfer) = (self.b, self.transfer);
        let (indices, mask) =
            (self.indices(position), self.mask.as_ref().map(|mask| mask.get(b, &self.mask_position(position))));
        let (draft, results) = match transfer.written {
            Some(_) => {
                (b.grouped("vector.transfer_write", &[&[value], &[transfer.source], &indices, mask.as_slice()]), vec![])
            }
            None => (
                b.grouped("vector.transfer_read", &[&[transfer.source], &indices, &[value], mask.as_slice()]),
                vec![row_type(&transfer.vector)],
            ),
        };
        let map = AffineMap {
            dimensions: indices.len(),
            symbols: 0,
            results: vec![AffineExpr::Dimension(indices.len() - 1)],
        };
        let in_bounds = AttributeKind::Array(vec![integer(1, transfer.in_bounds[position.len()].into())]);
        draft
            .with("permutation_map", Some(AttributeKind::AffineMap(map).into()))
            .with("in_bounds", Some(in_bounds.into()))
            .results(&results)
    }

    fn read_row(&self, position: &[ValueId], padded: ValueId) -> Vec<ValueId> {
        let (b, transfer) = (self.b, self.transfer);
        if let (true, Some(padding)) = (self.is_contiguous, transfer.padding) {
            return self.whole_row(position, padding);
        }
        let load = if transfer.source_type.as_tensor().is_some() { "tensor.extract" } else { "memref.load" };
        b.count_to(size(self.b, &self.transfer.vector, position.len()), &[padded], |counter, row| {
            let element = [position, &[counter]].concat();
            self.within_bounds(&element, position.len(), Some(row[0]), || {
                let value = b
                    .op(load, &[vec![transfer.source], self.indices(&element)].concat())
                    .result(&transfer.vector.element);
                let insert =
                    b.op("vector.insert", &[value, row[0], counter]).with("static_position", array(64, [DYNAMIC]));
                insert.results(&b.types(row))
            })
        })
    }

    fn write_row(&self, position: &[ValueId], row: ValueId) -> Vec<ValueId> {
        if self.is_contiguous {
            return self.whole_row(position, row);
        }
        self.b.count_to(size(self.b, &self.transfer.vector, position.len()), &[], |counter, _| {
            let element = [position, &[counter]].concat();
            self.within_bounds(&element, position.len(), None, || {
                let operands =
                    [vec![lane(self.b, row, counter), self.transfer.source], self.indices(&element)].concat();
                self.b.op("memref.store", &operands).results(&[])
            })
        })
    }
}
