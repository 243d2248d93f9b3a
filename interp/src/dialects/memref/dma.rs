//! Copies by DMA. They finish at once, which a program that waits for them cannot tell.

use referee_ir::{Operation, ValueId};

use crate::Result;
use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::{OrMalformed, check_positive, check_size};
use crate::view::element_address;

pub const UNDEFINED: &str = "If it reaches outside a buffer.";

pub fn start(d: &mut Decoder, op: &Operation) -> Result<()> {
    let mut rest = &op.operands[..];
    let end = |rest: &mut &[ValueId]| {
        let memref = *rest.split_off_first().or_malformed("a memref")?;
        d.word_slots(rest.split_off(..d.rank(memref)?).or_malformed("an index for each dimension")?)
            .map(|indices| (memref, indices))
    };
    let (source, target) = (end(&mut rest)?, end(&mut rest)?);
    let count = *rest.split_off_first().or_malformed("a number of elements")?;
    end(&mut rest)?;
    copy(d, source, target, &[&[count], rest].concat())
}

/// `amounts` are the number of elements and, for a strided copy, the stride and the elements per stride.
/// The stride applies to the slower side, which is the one with the lower memory space.
pub fn copy(
    d: &mut Decoder,
    source: (ValueId, Vec<Slot>),
    target: (ValueId, Vec<Slot>),
    amounts: &[ValueId],
) -> Result<()> {
    let space = |value| {
        d.memref_type(value).map(|ty| ty.memory_space.as_ref().and_then(|space| space.as_integer()).unwrap_or(0))
    };
    let (source_is_slower, size) = (space(source.0)? <= space(target.0)?, d.element_layout(source.0)?.size);
    let (ends, amounts) = ([(d.slot(source.0)?, source.1), (d.slot(target.0)?, target.1)], d.word_slots(amounts)?);
    d.emit(move |machine, frame| {
        let (count, stride, run) = match frame.indices(&amounts)?[..] {
            [count, stride, run] => (count, stride, check_positive("the number of elements per stride", run)?),
            [count, ..] => (count, 0, count.max(1)),
            [] => return None.or_malformed("a number of elements"),
        };
        if check_size("the number of elements", count)? == 0 {
            return Ok(());
        }
        machine.spend(count as u64)?;
        let [from, to] =
            ends.each_ref().map(|(memref, indices)| frame.view(*memref)?.address(&frame.indices(indices)?, size));
        let (from, to) = (from?, to?);
        (0..count).step_by(run as usize).try_for_each(|dense| {
            let strided = (dense / run).wrapping_mul(stride);
            let (read, written) = if source_is_slower { (strided, dense) } else { (dense, strided) };
            machine.memory.copy(
                element_address(from, read, size)?,
                element_address(to, written, size)?,
                run.min(count - dense) as u64 * size,
            )
        })
    })
}
