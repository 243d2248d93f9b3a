//! Making and freeing buffers.

use referee_ir::{MemRefType, Operation, StridedLayout};

use crate::decode::Decoder;
use crate::exec::is_workgroup_memory;
use crate::fault::OrMalformed;
use crate::{Fault, Result, Storage, View, Word};

/// What `malloc` guarantees.
pub const HEAP_ALIGNMENT: u64 = 16;

/// The strides and offset of a new buffer; `None` for row-major.
///
/// A layout map that is not strided only renames elements, and no view of it can be taken, so row-major serves.
fn layout_of_new(ty: &MemRefType) -> Result<Option<StridedLayout>> {
    match ty.strided_layout().filter(|_| !ty.has_identity_layout()) {
        Some(layout)
            if layout.strides.contains(&None) && layout.strides.iter().flatten().any(|&stride| stride != 1) =>
        {
            Err(Fault::unsupported("an allocation with both static and dynamic strides"))
        }
        layout => Ok(layout),
    }
}

fn alignment(op: &Operation) -> u64 {
    op.integer("alignment").map_or(HEAP_ALIGNMENT, |align| (align as u64).max(HEAP_ALIGNMENT))
}

fn allocate<'p>(d: &mut Decoder<'p>, op: &'p Operation, storage: Storage) -> Result<()> {
    let ([dynamic, _symbols], ty) = (d.groups(op)?, d.memref_type(d.result_value(op, 0)?)?);
    let sizes = d.fill_in(ty.shape.as_ref().or_malformed("a ranked memref")?, dynamic)?;
    let (layout, element, align, out) = (layout_of_new(ty)?, d.layout(&ty.element)?, alignment(op), d.result(op, 0)?);
    let (id, is_workgroup) = (op.id, is_workgroup_memory(d.result_type(op, 0)?));
    d.emit(move |machine, frame| {
        let mut view = View::contiguous(0, &frame.indices(&sizes)?);
        layout.iter().for_each(|layout| view.adopt(layout));
        if machine.shares_allocation(is_workgroup) {
            let allocate = |memory: &mut _| Ok(view.clone().allocate(memory, &element, align, storage)?.aligned);
            let aligned = machine.shared_allocation(id, storage, allocate)?;
            frame.set_words(out, View { allocated: Word::new(aligned), aligned, ..view }.words());
            return Ok(());
        }
        let view = view.allocate(&mut machine.memory, &element, align, storage)?;
        if storage == Storage::Stack {
            frame.stack.push(view.aligned);
        }
        frame.set_words(out, view.words());
        machine.spend(view.element_count() / 256)
    })
}

pub fn alloc<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    allocate(d, op, Storage::Heap)
}

pub fn alloca<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    allocate(d, op, Storage::Stack)
}

pub fn dealloc(d: &mut Decoder, op: &Operation) -> Result<()> {
    let memref = d.operand(op, 0)?;
    d.emit(move |machine, frame| {
        let view = View::read(&frame[memref], &mut machine.memory)?;
        machine.deallocate(view.allocated.require("the memref")?)
    })
}

pub fn realloc(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, ty) = (d.operand(op, 0)?, d.memref_type(d.result_value(op, 0)?)?);
    let sizes = d.fill_in(ty.shape.as_ref().or_malformed("a ranked memref")?, &op.operands[1..])?;
    let (element, align, out) = (d.layout(&ty.element)?, alignment(op), d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let old = frame.view(source)?;
        let new = View::contiguous(0, &frame.indices(&sizes)?).allocate(
            &mut machine.memory,
            &element,
            align,
            Storage::Heap,
        )?;
        let kept = old.element_count().min(new.element_count());
        machine.spend(kept)?;
        machine.memory.copy(old.aligned, new.aligned, kept * element.size)?;
        frame.set_words(out, new.words());
        machine.memory.free(old.allocated.require("the memref")?, Storage::Heap)
    })
}

pub fn get_global(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (symbol, shape) =
        (d.referenced(op, "name")?, d.result_type(op, 0)?.static_shape().or_malformed("a static shape")?);
    let out = d.result(op, 0)?;
    d.emit(move |machine, frame| {
        frame.set_words(out, View::contiguous(machine.global(symbol)?, &shape).words());
        Ok(())
    })
}
