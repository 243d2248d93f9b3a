//! `linalg.softmax`.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::dialects::tensor::operands::{Destination, Source};
use crate::dialects::tensor::slices::block_of;
use crate::fault::OrMalformed;
use crate::scalar::{FloatOp, Freedom, Kernel, Latitude, MathFn};
use crate::{Fault, Indices, Result, Word, for_each_index};

/// The scalar operations that each element takes part in.
const STEPS_PER_ELEMENT: u64 = 5;

fn fold(kernel: &Kernel, latitude: &mut Latitude, row: &[Word]) -> Result<Word> {
    row[1..].iter().try_fold(row[0], |total, &next| {
        let mut out = [total];
        kernel.apply(latitude, [&[total], &[next], &[]], &mut out).map(|()| out[0])
    })
}

/// `kernel` on each element of `row` and `other`.
fn map(kernel: &Kernel, latitude: &mut Latitude, row: &[Word], other: Word) -> Result<Vec<Word>> {
    let mut out = row.to_vec();
    kernel.apply(latitude, [row, &vec![other; row.len()], &[]], &mut out).map(|()| out)
}

pub fn softmax(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (input, output) = (d.operand_value(op, 0)?, d.operand_value(op, 1)?);
    let (format, rank) = (d.ty(input).element().as_float().or_malformed("floats")?, d.rank(input)?);
    if d.ty(input).element() != d.ty(output).element() {
        return Err(Fault::unsupported("a softmax that changes the element type"));
    }
    let axis =
        op.integer("dimension").map(|axis| axis as usize).filter(|&axis| axis < rank).or_malformed("a dimension")?;
    let kernel = |float_op, freedom| d.float_kernel(float_op, format, d.freedom(op) | freedom);
    let exact = |float_op| kernel(float_op, Freedom::empty());
    let (maximum, subtract, divide) = (exact(FloatOp::Maximum)?, exact(FloatOp::Sub)?, exact(FloatOp::Div)?);
    let (exponential, add) = (exact(FloatOp::Math(MathFn::Exp))?, kernel(FloatOp::Add, Freedom::REORDER)?);
    let (source, destination) = (Source::new(d, input)?, Destination::new(d, op, output)?);
    d.emit(move |machine, frame| {
        let mut shared = source.read(machine, frame)?;
        let tensor = machine.unshared(&mut shared)?;
        machine.spend(tensor.words.len() as u64 * STEPS_PER_ELEMENT)?;
        let (mut rows, mut sizes) = (tensor.shape.clone(), Indices::from_elem(1, rank));
        (sizes[axis], rows[axis]) = (rows[axis] as i64, rows[axis].min(1));
        for_each_index(&rows, |corner| {
            let (window, latitude) = (block_of(tensor, corner, sizes.clone()), &mut machine.latitude);
            let (first, step, mut row) =
                (window.offset as usize, window.strides[axis] as isize, vec![Word::ZERO; sizes[axis] as usize]);
            tensor.words.read(first, step, &mut row);
            let greatest = fold(&maximum, latitude, &row)?;
            let shifted = map(&subtract, latitude, &row, greatest)?;
            let powers = map(&exponential, latitude, &shifted, Word::ZERO)?;
            let sum = fold(&add, latitude, &powers)?;
            map(&divide, latitude, &powers, sum).map(|shares| tensor.words.write(first, step, &shares))
        })?;
        destination.write(machine, frame, |_, _, _| Ok(shared))
    })
}
