//! Questions about a tensor's shape, and operations that change nothing else.

use referee_ir::Operation;

use super::operands::{TensorResult, checked_shape};
use crate::decode::Decoder;
use crate::dialects::memref::views::{Expansion, reassociation};
use crate::exec::Frame;
use crate::fault::{OrMalformed, check_equal, check_index, well_formed};
use crate::{Indices, Result, Tensor, Word};

pub fn dim(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, axis, out) = (d.tensor_operand(op, 0)?, d.word_operand(op, 1)?, d.result(op, 0)?);
    d.emit(move |_, frame| {
        let (tensor, axis) = (frame.tensor(source)?, frame.index(axis)?);
        check_index(0, axis, tensor.shape.len() as i64)?;
        frame.set_word(out, Word::index(tensor.shape[axis as usize] as i64));
        Ok(())
    })
}

pub fn rank(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, out) = (d.tensor_operand(op, 0)?, d.result(op, 0)?);
    d.emit(move |_, frame| {
        let rank = frame.tensor(source)?.shape.len();
        frame.set_word(out, Word::index(rank as i64));
        Ok(())
    })
}

/// Result 0 has the elements of operand 0, and the sizes that `sizes` makes of its sizes.
fn reshaped(
    d: &mut Decoder,
    op: &Operation,
    sizes: impl Fn(&mut Frame, Indices) -> Result<Indices> + Send + Sync + 'static,
) -> Result<()> {
    let (source, result) = (d.tensor_operand(op, 0)?, TensorResult::of(d, op)?);
    well_formed(d.element_layout(op.operands[0])?.words == result.element_words, "elements of one size")?;
    d.emit(move |machine, frame| {
        let mut tensor = frame.tensor(source)?;
        let shape = checked_shape(&sizes(frame, tensor.sizes())?)?;
        if shape != tensor.shape {
            let count = |shape: &[usize]| shape.iter().fold(1i64, |count, &size| count.saturating_mul(size as i64));
            check_equal("the number of elements", count(&tensor.shape), count(&shape))?;
            machine.unshared(&mut tensor)?.shape = shape;
        }
        result.set(frame, tensor)
    })
}

pub fn cast(d: &mut Decoder, op: &Operation) -> Result<()> {
    reshaped(d, op, |_, sizes| Ok(sizes))
}

/// Reads the elements of operand `index`, a tensor of integers, as signed numbers.
pub fn numbers(
    d: &Decoder,
    op: &Operation,
    index: usize,
    role: &'static str,
) -> Result<impl Fn(&Tensor) -> Result<Indices> + use<>> {
    let width = Some(d.scalar_type(d.operand_type(op, index)?)?.width()).filter(|&width| width <= 64);
    let width = width.or_malformed("integers of at most 64 bits")?;
    Ok(move |tensor: &Tensor| tensor.words.iter().map(|word| word.require(role).map(|_| word.signed(width))).collect())
}

pub fn reshape(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (shape, sizes) = (d.tensor_operand(op, 1)?, numbers(d, op, 1, "a size")?);
    reshaped(d, op, move |frame, _| sizes(&*frame.tensor(shape)?))
}

pub fn expand(d: &mut Decoder, op: &Operation) -> Result<()> {
    let expansion = Expansion::new(d, op)?;
    reshaped(d, op, move |frame, sizes| expansion.sizes(frame, &sizes))
}

pub fn collapse(d: &mut Decoder, op: &Operation) -> Result<()> {
    let groups = reassociation(op)?;
    reshaped(d, op, move |_, sizes| {
        let mut sizes = sizes.into_iter();
        Ok(groups.iter().map(|&count| sizes.by_ref().take(count).fold(1, i64::saturating_mul)).collect())
    })
}
