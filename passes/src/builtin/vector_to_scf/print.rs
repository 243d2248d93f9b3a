//! `vector.print` of a vector, as loops that print numbers and punctuation.

use referee_ir::{Operation, ValueId, VectorType};

use super::rows::{Rows, lane, size};
use crate::builtin::attributes::dialect_attribute;
use crate::builtin::rewrite::{Rewriter, Rewritten};
use crate::builtin::structured::Compare;

pub fn lower(b: &Rewriter, op: &Operation) -> Rewritten {
    let vector = *op.operands.first()?;
    let ty = b.ty(vector);
    let ty = ty.as_vector().filter(|ty| Rows::can_hold(ty))?;
    print_from(b, ty, &Rows::holding(b, vector)?, &[]);
    Some(b.op("vector.print", &[]).with("punctuation", op.attribute("punctuation").cloned()).results(&[]))
}

/// Prints the part of the vector at `position`.
fn print_from(b: &Rewriter, ty: &VectorType, rows: &Rows, position: &[ValueId]) {
    let print = |values: &[ValueId], punctuation| {
        b.op("vector.print", values)
            .with("punctuation", dialect_attribute("vector.punctuation", punctuation))
            .results(&[])
    };
    print(&[], "open");
    b.count_to(size(b, ty, position.len()), &[], |counter, _| {
        b.choose(b.compare(counter, Compare::AtLeast, b.index(1)), || print(&[], "comma"), &[]);
        if position.len() + 1 == ty.shape.len() {
            print(&[lane(b, rows.get(b, position), counter)], "no_punctuation");
        } else {
            print_from(b, ty, rows, &[position, &[counter]].concat());
        }
        Vec::new()
    });
    print(&[], "close");
}
