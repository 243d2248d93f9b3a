//! The tensors that the iterations of `scf.forall` fill together.
//!
//! Each lies in a buffer while the loop runs, so that the rules for races in memory hold for it too.

use referee_ir::{Block, Operation, ValueId};

use crate::decode::Decoder;
use crate::dialects::memref::allocation::NewBuffer;
use crate::dialects::memref::views::slice_operands;
use crate::dialects::tensor::operands::TensorResult;
use crate::dialects::tensor::slices;
use crate::exec::{Place, Slot};
use crate::fault::{OrMalformed, check_same_shape, well_formed};
use crate::trace::Moment;
use crate::{Fault, Layout, Result, Storage};

pub struct SharedOutput {
    /// The block argument that stands for it in the loop.
    argument: ValueId,
    /// What that argument is in every iteration.
    initial: Place,
    buffer: Slot,
    element: Layout,
}

impl SharedOutput {
    /// Emits what comes before the loop.
    pub fn begin(d: &mut Decoder, value: ValueId, argument: ValueId) -> Result<SharedOutput> {
        let (initial, element) = (d.fresh(d.ty(value))?, d.element_layout(value)?);
        d.pass(&[value], &[initial])?;
        let (tensor, buffer) = (initial.tensor()?, d.temporary(Layout::descriptor(Some(d.rank(value)?))?.words)?);
        let dense = NewBuffer::dense(element.clone());
        d.emit(move |machine, frame| {
            let view = dense.holding(machine, &*frame.tensor(tensor)?)?;
            frame.set_words(buffer, view.words());
            Ok(())
        })?;
        Ok(SharedOutput { argument, initial, buffer, element })
    }

    /// Emits what comes after the loop.
    pub fn end(self, d: &mut Decoder, result: ValueId) -> Result<()> {
        let result = TensorResult::new(d, result)?;
        d.emit(move |machine, frame| {
            let view = frame.view(self.buffer)?;
            result.set(frame, view.load_all(&mut machine.memory, &self.element)?)?;
            machine.memory.free(view.aligned, Storage::Heap)
        })
    }

    /// Once bufferized, a slice that one iteration takes may show what another inserts. That is no fault of the
    /// tensor program, but its result is then left open, so only exploring runs watch for it.
    fn note_read<'p>(&self, d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
        let (slice, buffer, element) = (slice_operands(d, op)?, self.buffer, self.element.clone());
        d.emit(move |machine, frame| {
            slice.view(frame, &frame.view(buffer)?)?.load_all(&mut machine.memory, &element).map(drop)
        })
    }

    fn write<'p>(&self, d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
        let (source, slice) = (d.tensor_operand(op, 0)?, slices::inserted(d, op)?);
        let (buffer, element) = (self.buffer, self.element.clone());
        d.emit(move |machine, frame| {
            let (source, view) = (frame.tensor(source)?, slice.view(frame, &frame.view(buffer)?)?);
            check_same_shape(&view.shape(), &source.shape)?;
            machine.spend(source.words.len() as u64)?;
            view.store_tensor(&mut machine.memory, &element, &source.words)
        })
    }
}

/// Decodes one iteration, whose indices are bound.
pub fn iteration<'p>(d: &mut Decoder<'p>, block: &'p Block, outputs: &[SharedOutput]) -> Result<()> {
    let find = |value: Option<&ValueId>| outputs.iter().find(|output| Some(&output.argument) == value);
    for output in outputs {
        let argument = d.define(output.argument)?;
        d.transfer(&[output.initial], &[argument])?;
    }
    let (terminator, rest) = block.operations.split_last().or_malformed("a terminator")?;
    let watches_reads = d.program.options.explore;
    d.report_block(block);
    for op in rest {
        d.step(op);
        if let Some(output) = find(op.operands.first()).filter(|_| watches_reads && op.is("tensor.extract_slice")) {
            d.attempt(op, |d| output.note_read(d, op));
        }
    }
    for op in terminator.children() {
        d.report_read(Moment::Effect, op);
        d.attempt(op, |d| {
            if !op.is("tensor.parallel_insert_slice") {
                return Err(Fault::unsupported(format_args!("`{}` at the end of `scf.forall`", op.name)));
            }
            well_formed(op.results.is_empty(), "no result")?;
            find(op.operands.get(1)).or_malformed("a shared output to insert into")?.write(d, op)
        });
    }
    Ok(())
}
