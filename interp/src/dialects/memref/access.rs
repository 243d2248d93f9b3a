//! Reading and writing elements.

use referee_ir::{Operation, ValueId};

use crate::decode::Decoder;
use crate::dialects::combine::Combiner;
use crate::exec::{Element, Frame, Instr, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::memory::Ordering;
use crate::memory::check_alignment;
use crate::scalar::Freedom;
use crate::{Layout, Memory, Result, Shape, View, for_each_index};

/// An element of a memref, or a block of elements that starts there and spans the innermost dimensions.
pub struct Access {
    memref: Slot,
    indices: Vec<Slot>,
    pub element: Layout,
    block: Shape,
    dense_sizes: Option<Box<[i64]>>,
}

impl Access {
    /// For a value of the type of `value`: the memref's element, or a vector of those.
    pub fn new(d: &Decoder, memref: ValueId, indices: Vec<Slot>, value: ValueId) -> Result<Access> {
        let (element, ty) = (d.ty(memref).element(), d.ty(value));
        let mut block = if ty == element { Shape::new() } else { d.vector_shape(ty) };
        well_formed(d.memref_type(memref).is_ok() && indices.len() == d.rank(memref)?, "an index for each dimension")?;
        well_formed(ty == element || ty.element() == element, "a value of the memref's element type")?;
        while block.len() > indices.len() && block[0] == 1 {
            block.remove(0);
        }
        well_formed(block.len() <= indices.len(), "a vector of no more dimensions than the memref")?;
        // Any other memref may come from a descriptor that belies its type.
        let is_whole = d.definition(memref).is_some_and(|op| op.is("memref.alloc") || op.is("memref.alloca"));
        let is_dense = is_whole && d.memref_type(memref)?.has_identity_layout();
        let dense_sizes = d.ty(memref).static_shape().filter(|_| is_dense).map(Box::from);
        Ok(Access { memref: d.slot(memref)?, indices, element: d.layout(element)?, block, dense_sizes })
    }

    /// Calls `visit` with the address of each element, in row-major order.
    fn each(
        &self,
        memory: &mut Memory,
        frame: &mut Frame,
        mut visit: impl FnMut(&mut Memory, &mut Frame, u64) -> Result<()>,
    ) -> Result<()> {
        let (view, start) = (frame.view(self.memref)?, frame.indices(&self.indices)?);
        let (mut index, outer) = (start.clone(), start.len() - self.block.len());
        for_each_index(&self.block, |within| {
            within
                .iter()
                .enumerate()
                .for_each(|(axis, step)| index[outer + axis] = start[outer + axis].wrapping_add(*step));
            let address =
                view.address(&index, self.element.size).map_err(|fault| memory.locate(fault, view.aligned))?;
            visit(memory, frame, address)?;
            check_alignment(address, self.element.access_align())
        })
    }

    pub fn load(&self, memory: &mut Memory, frame: &mut Frame, out: Slot) -> Result<()> {
        let mut parts = (0..).step_by(self.element.words.max(1)).map(|first| out.part(first, self.element.words));
        self.each(memory, frame, |memory, frame, address| {
            memory.load(address, &self.element, &mut frame[parts.next().unwrap_or(Ok(out))?])
        })
    }

    pub fn store(&self, memory: &mut Memory, frame: &mut Frame, value: Slot) -> Result<()> {
        let mut parts = (0..).step_by(self.element.words.max(1)).map(|first| value.part(first, self.element.words));
        self.each(memory, frame, |memory, frame, address| {
            memory.store(address, &self.element, &frame[parts.next().unwrap_or(Ok(value))?])
        })
    }

    /// The operand of the instructions for one-word scalars, if this is one.
    fn as_element(&self, value: Slot) -> Option<Box<Element>> {
        let width = self.element.as_scalar().filter(|_| value.len == 1)?.width();
        let indices = self.indices.iter().map(|slot| slot.start).collect();
        Some(Box::new(Element {
            memref: self.memref.start,
            indices,
            dense_sizes: self.dense_sizes.clone(),
            width,
            size: self.element.size,
            value: value.start,
        }))
    }
}

pub fn load(d: &mut Decoder, memref: ValueId, indices: Vec<Slot>, result: ValueId) -> Result<()> {
    let (access, out) = (Access::new(d, memref, indices, result)?, d.define(result)?.slot()?);
    let Some(element) = access.as_element(out) else {
        return d.emit(move |machine, frame| access.load(&mut machine.memory, frame, out));
    };
    d.push(Instr::LoadElement(element));
    Ok(())
}

pub fn store(d: &mut Decoder, memref: ValueId, indices: Vec<Slot>, value: ValueId) -> Result<()> {
    let (access, value) = (Access::new(d, memref, indices, value)?, d.slot(value)?);
    let Some(element) = access.as_element(value) else {
        return d.emit(move |machine, frame| access.store(&mut machine.memory, frame, value));
    };
    d.push(Instr::StoreElement(element));
    Ok(())
}

pub fn copy(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([source, target], size) = (d.operands(op)?, d.element_layout(op.operands[0])?.size);
    d.emit(move |machine, frame| {
        let (source, target) =
            (View::read(&frame[source], &mut machine.memory)?, View::read(&frame[target], &mut machine.memory)?);
        machine.spend(source.element_count() / 4)?;
        source.copy_to(&target, &mut machine.memory, size)
    })
}

/// Loads the element into result 0, lets `update` emit its new value, and stores that, as one atomic step.
fn read_modify_write<'p>(
    d: &mut Decoder<'p>,
    op: &Operation,
    memref: usize,
    update: impl FnOnce(&mut Decoder<'p>, Slot, Slot) -> Result<()>,
) -> Result<()> {
    let access =
        || Access::new(d, d.operand_value(op, memref)?, d.trailing_indices(op, memref + 1)?, d.result_value(op, 0)?);
    let (read, write, old) = (access()?, access()?, d.result(op, 0)?);
    let new = d.temporary(old.len as usize)?;
    d.emit(move |machine, frame| machine.memory.atomically(Ordering::RELAXED, |memory| read.load(memory, frame, old)))?;
    update(d, old, new)?;
    d.emit(move |machine, frame| machine.memory.atomically(Ordering::RELAXED, |memory| write.store(memory, frame, new)))
}

pub fn atomic(d: &mut Decoder, op: &Operation) -> Result<()> {
    let combiner = Combiner::from_atomic_kind(d, op.integer("kind").or_malformed("a kind")?)?;
    let (kernel, value) =
        (combiner.kernel(d, d.scalar_type(d.result_type(op, 0)?)?, d.atomic_freedom())?, d.operand(op, 0)?);
    read_modify_write(d, op, 1, |d, old, new| d.apply(kernel, &[old, value.part(0, old.len as usize)?], new))
}

pub fn generic_atomic<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let body = d.body(d.region(op, 0)?)?;
    let (&[argument], &[yielded]) = (&body.arguments[..], &body.results[..]) else {
        return None.or_malformed("a region of one argument and one result");
    };
    read_modify_write(d, op, 0, |d, old, new| {
        d.copy(old, argument.slot()?)?;
        d.emit(move |machine, frame| machine.run_body(&body, frame))?;
        d.copy(yielded.slot()?, new)
    })
}

impl Decoder<'_> {
    /// Atomic updates from parallel iterations or threads arrive in any order.
    pub fn atomic_freedom(&self) -> Freedom {
        let function = self.program.symbols.get(self.symbol).op;
        let is_parallel = |op: &Operation| {
            matches!(&*op.name, "scf.parallel" | "scf.forall" | "affine.parallel") || op.dialect() == "gpu"
        };
        if self.program.options.explore && function.descendants().any(is_parallel) {
            Freedom::REORDER
        } else {
            Freedom::empty()
        }
    }
}
