//! Device memory, as the host manages it. It is the one memory that all code shares.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::OrMalformed;
use crate::{Result, Storage, View, for_each_index};

/// What `cuMemAlloc` guarantees.
pub const DEVICE_ALIGNMENT: u64 = 256;

/// The last `N` operands, which follow any tokens.
fn trailing<const N: usize>(d: &Decoder, op: &Operation) -> Result<[Slot; N]> {
    let slots = op.operands.last_chunk::<N>().or_malformed("more operands")?.iter().map(|&value| d.slot(value));
    slots.collect::<Result<Vec<_>>>()?.try_into().ok().or_malformed("more operands")
}

pub fn alloc<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let ([_, dynamic, _], ty) = (d.groups(op)?, d.result_type(op, 0)?);
    let sizes = d.fill_in(&ty.shape().or_malformed("a ranked memref")?, dynamic)?;
    let layout = ty.as_memref().and_then(|memref| memref.strided_layout());
    let (element, out) = (d.layout(ty.element())?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let mut view = View::contiguous(0, &frame.indices(&sizes)?);
        layout.iter().for_each(|layout| view.adopt(layout));
        let view = view.allocate(&mut machine.memory, &element, DEVICE_ALIGNMENT, Storage::Heap)?;
        frame.set_words(out, view.words());
        machine.spend(view.element_count() / 256)
    })?;
    super::tokens(d, op)
}

pub fn dealloc(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [memref] = trailing(d, op)?;
    d.emit(move |machine, frame| machine.deallocate(frame.view(memref)?.allocated.require("the memref")?))?;
    super::tokens(d, op)
}

pub fn memcpy(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [target, source] = trailing(d, op)?;
    let size = d.layout(d.operand_type(op, op.operands.len() - 1)?.element())?.size;
    d.emit(move |machine, frame| {
        let source = frame.view(source)?;
        machine.spend(source.element_count())?;
        source.copy_to(&frame.view(target)?, &mut machine.memory, size)
    })?;
    super::tokens(d, op)
}

pub fn memset(d: &mut Decoder, op: &Operation) -> Result<()> {
    let [target, value] = trailing(d, op)?;
    let element = d.layout(d.operand_type(op, op.operands.len() - 1)?)?;
    d.emit(move |machine, frame| {
        let view = frame.view(target)?;
        machine.spend(view.element_count())?;
        for_each_index(&view.shape(), |at| {
            machine.memory.store(view.address(at, element.size)?, &element, &frame[value])
        })
    })?;
    super::tokens(d, op)
}
