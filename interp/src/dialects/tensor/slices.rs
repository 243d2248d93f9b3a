//! Operations that move blocks of elements between tensors.

use referee_ir::Operation;

use super::elements::Generator;
use super::operands::{TensorResult, checked_shape};
use crate::decode::Decoder;
use crate::dialects::memref::views::{SliceSlots, slice_operands};
use crate::fault::{OrMalformed, check_each, check_size, well_formed};
use crate::{Indices, Result, Tensor, View, Word};

/// The slice that `tensor.insert_slice` or `tensor.parallel_insert_slice` replaces.
pub fn inserted<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<SliceSlots> {
    let [_, _, offsets, sizes, strides] = d.groups(op)?;
    well_formed(d.operand_type(op, 0)?.element() == d.operand_type(op, 1)?.element(), "elements of one type")?;
    SliceSlots::new(d, op, [offsets, sizes, strides], d.operand_type(op, 0)?)
}

pub fn extract<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let (source, slice, result) = (d.tensor_operand(op, 0)?, slice_operands(d, op)?, TensorResult::of(d, op)?);
    d.emit(move |machine, frame| {
        let source = frame.tensor(source)?;
        let window = slice.view(frame, &source.window())?;
        result.set(frame, machine.cut(&source, &window, result.element_words)?)
    })
}

pub fn insert<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let (source, target) = (d.tensor_operand(op, 0)?, d.tensor_operand(op, 1)?);
    let (slice, result) = (inserted(d, op)?, TensorResult::of(d, op)?);
    d.emit(move |machine, frame| {
        let (source, mut target) = (frame.tensor(source)?, frame.tensor(target)?);
        let window = slice.view(frame, &target.window())?;
        let changed = machine.unshared(&mut target)?;
        machine.paste(changed, &window, &source, result.element_words)?;
        result.set(frame, target)
    })
}

/// The window of `tensor` that has these sizes and starts at `corner`.
pub fn block_of(tensor: &Tensor, corner: &[i64], sizes: Indices) -> View {
    let whole = tensor.window();
    let terms = corner.iter().zip(&whole.strides).map(|(at, stride)| at.wrapping_mul(*stride));
    View { offset: terms.fold(0, i64::wrapping_add), sizes, ..whole }
}

pub fn pad<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([_, low, high], source) = (d.groups(op)?, d.tensor_operand(op, 0)?);
    let (low, high) = (d.mixed(op, "static_low", low)?, d.mixed(op, "static_high", high)?);
    well_formed(low.len() == d.rank(op.operands[0])? && high.len() == low.len(), "two amounts for each dimension")?;
    let (generator, result) = (Generator::new(d, op)?, TensorResult::of(d, op)?);
    d.emit(move |machine, frame| {
        let (source, low, high) = (frame.tensor(source)?, frame.indices(&low)?, frame.indices(&high)?);
        machine.has_exceeded_bound |= high.iter().any(|&amount| amount < 0);
        low.iter().chain(&high).try_for_each(|&amount| check_size("an amount of padding", amount).map(drop))?;
        let inner = source.sizes();
        let sizes: Indices =
            (0..low.len()).map(|at| inner[at].saturating_add(low[at]).saturating_add(high[at])).collect();
        let is_padding = |index: &[i64]| (0..low.len()).any(|at| !(0..inner[at]).contains(&(index[at] - low[at])));
        let mut padded = generator.generate(machine, frame, checked_shape(&sizes)?, is_padding)?;
        let window = block_of(&padded, &low, inner);
        machine.paste(&mut padded, &window, &source, result.element_words)?;
        result.set(frame, padded)
    })
}

pub fn concat(d: &mut Decoder, op: &Operation) -> Result<()> {
    let parts = (0..op.operands.len()).map(|index| d.tensor_operand(op, index)).collect::<Result<Vec<_>>>()?;
    let rank = d.rank(d.operand_value(op, 0)?)?;
    let axis = op.integer("dim").map(|axis| axis as usize).filter(|&axis| axis < rank).or_malformed("a dimension")?;
    well_formed(op.operands.iter().all(|&part| d.rank(part).is_ok_and(|own| own == rank)), "operands of one rank")?;
    let result = TensorResult::of(d, op)?;
    d.emit(move |machine, frame| {
        let parts = parts.iter().map(|&part| frame.tensor(part)).collect::<Result<Vec<_>>>()?;
        let mut sizes = parts[0].sizes();
        sizes[axis] = parts.iter().map(|part| part.shape[axis] as i64).fold(0, i64::saturating_add);
        let mut joined = machine.filled(checked_shape(&sizes)?, &vec![Word::ZERO; result.element_words])?;
        let mut corner = vec![0; rank];
        check_each(parts, |_, part| {
            sizes[axis] = part.shape[axis] as i64;
            let window = block_of(&joined, &corner, sizes.clone());
            machine.paste(&mut joined, &window, &part, result.element_words)?;
            corner[axis] += sizes[axis];
            Ok(())
        })?;
        result.set(frame, joined)
    })
}
