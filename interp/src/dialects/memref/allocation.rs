//! Making and freeing buffers.

use referee_ir::{MemRefType, Operation, StridedLayout};

use crate::decode::Decoder;
use crate::exec::is_workgroup_memory;
use crate::fault::OrMalformed;
use crate::{Layout, Machine, Result, Storage, Tensor, View, Word};

/// What `malloc` guarantees.
pub const HEAP_ALIGNMENT: u64 = 16;
/// What bufferization asks of the buffers that it makes.
const TENSOR_ALIGNMENT: u64 = 64;

/// How to make a buffer of some type.
pub struct NewBuffer {
    /// `None` for row-major. That also serves a layout map that is not strided, which only renames elements.
    layout: Option<StridedLayout>,
    element: Layout,
}

impl View {
    /// A view that points nowhere yet, whose elements lie as `layout` says. What that leaves open is as tight as
    /// can be, plus what `gap` gives.
    pub fn laid_out(layout: &StridedLayout, sizes: &[i64], mut gap: impl FnMut() -> i64) -> View {
        let span = |axis: usize, stride: i64| stride.saturating_abs().saturating_mul(sizes[axis].max(1));
        let mut view = View::contiguous(0, sizes);
        view.adopt(layout);
        // Dynamic strides start beyond all static ones that are not outer to them, so that no two elements meet.
        let first_dynamic = layout.strides.iter().position(Option::is_none).unwrap_or(0);
        let static_spans = (first_dynamic..sizes.len()).filter_map(|axis| Some(span(axis, layout.strides[axis]?)));
        let mut reach = static_spans.fold(1, i64::max);
        for axis in (0..sizes.len()).rev().filter(|&axis| layout.strides[axis].is_none()) {
            view.strides[axis] = reach.saturating_add(gap());
            reach = span(axis, view.strides[axis]);
        }
        let backwards = (0..sizes.len()).filter(|&axis| view.strides[axis] < 0);
        let below = backwards.map(|axis| span(axis, view.strides[axis])).fold(0, i64::saturating_add);
        view.offset = layout.offset.unwrap_or_else(|| below.saturating_add(gap()));
        view
    }
}

impl NewBuffer {
    pub fn new(d: &Decoder, ty: &MemRefType) -> Result<NewBuffer> {
        Ok(NewBuffer {
            layout: ty.strided_layout().filter(|_| !ty.has_identity_layout()),
            element: d.layout(&ty.element)?,
        })
    }

    pub fn dense(element: Layout) -> NewBuffer {
        NewBuffer { layout: None, element }
    }

    fn view(&self, sizes: &[i64]) -> View {
        match &self.layout {
            Some(layout) if layout.strides.len() == sizes.len() => View::laid_out(layout, sizes, || 0),
            _ => View::contiguous(0, sizes),
        }
    }

    /// A buffer on the heap with the elements of `tensor`.
    pub fn holding(&self, machine: &mut Machine, tensor: &Tensor) -> Result<View> {
        machine.spend(tensor.words.len() as u64)?;
        let memory = &mut machine.memory;
        let view = self.view(&tensor.sizes()).allocate(memory, &self.element, TENSOR_ALIGNMENT, Storage::Heap)?;
        view.store_tensor(memory, &self.element, &tensor.words).map(|()| view)
    }
}

fn alignment(op: &Operation) -> u64 {
    op.integer("alignment").map_or(HEAP_ALIGNMENT, |align| (align as u64).max(HEAP_ALIGNMENT))
}

fn allocate<'p>(d: &mut Decoder<'p>, op: &'p Operation, storage: Storage) -> Result<()> {
    let ([dynamic, _symbols], ty) = (d.groups(op)?, d.memref_type(d.result_value(op, 0)?)?);
    let sizes = d.fill_in(ty.shape.as_ref().or_malformed("a ranked memref")?, dynamic)?;
    let (buffer, align, out) = (NewBuffer::new(d, ty)?, alignment(op), d.result(op, 0)?);
    let (id, is_workgroup) = (op.id, is_workgroup_memory(d.result_type(op, 0)?));
    d.emit(move |machine, frame| {
        let (view, element) = (buffer.view(&frame.indices(&sizes)?), &buffer.element);
        if machine.shares_allocation(is_workgroup) {
            let allocate = |memory: &mut _| Ok(view.clone().allocate(memory, element, align, storage)?.aligned);
            let aligned = machine.shared_allocation(id, storage, allocate)?;
            frame.set_words(out, View { allocated: Word::new(aligned), aligned, ..view }.words());
            return Ok(());
        }
        let view = view.allocate(&mut machine.memory, element, align, storage)?;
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
