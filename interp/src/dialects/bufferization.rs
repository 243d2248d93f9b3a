//! The `bufferization` dialect: between tensors and buffers.

use referee_ir::{Operation, ValueId};

use super::memref::NEGATIVE_SIZE;
use super::memref::allocation::NewBuffer;
use super::tensor::elements;
use super::tensor::operands::{Destination, Source, TensorResult};
use crate::decode::Decoder;
use crate::exec::{Frame, Slot};
use crate::fault::well_formed;
use crate::table::{OpDef, hint, op};
use crate::{Machine, Result, Storage, View, Word};

const TO_BUFFER: &str = "Gives a new buffer that holds the elements of a tensor.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("bufferization.alloc_tensor", "Gives a copy of a tensor, or a tensor of undefined bits.", alloc_tensor).undefined(NEGATIVE_SIZE),
    hint("bufferization.dealloc_tensor", "Marks where the future buffer of a tensor is freed."),
    op("bufferization.to_tensor", "Gives the elements that a buffer holds now.", to_tensor).undefined("If the buffer is freed.").latitude("With `writable`, the buffer may hold anything afterwards."),
    op("bufferization.to_buffer", TO_BUFFER, to_buffer),
    op("bufferization.to_memref", "The name of `bufferization.to_buffer` up to MLIR 20.", to_buffer),
    op("bufferization.clone", "Gives a new buffer that holds the elements of another.", to_buffer).undefined("If the buffer is freed."),
    op("bufferization.materialize_in_destination", "Gives a tensor in the place of another, or stores it in a buffer.", materialize).undefined("If the shapes differ."),
    op("bufferization.dealloc", "Frees each buffer whose condition holds, once, unless it is retained; says which retained ones were due.", dealloc).undefined("If such a buffer is not live on the heap."),
];

fn alloc_tensor<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    match d.groups(op)? {
        [_, &[copy], _] => tensor_of(d, op, copy),
        [sizes, ..] => elements::undefined(d, op, sizes),
    }
}

/// Fails unless `value` and the first result of `op` hold elements of one size.
fn check_elements(d: &Decoder, op: &Operation, value: ValueId) -> Result<()> {
    let (from, to) = (d.element_layout(value)?, d.element_layout(d.result_value(op, 0)?)?);
    well_formed((from.words, from.size) == (to.words, to.size), "elements of one size")
}

fn tensor_of(d: &mut Decoder, op: &Operation, value: ValueId) -> Result<()> {
    check_elements(d, op, value)?;
    let (source, result) = (Source::new(d, value)?, TensorResult::of(d, op)?);
    d.emit(move |machine, frame| {
        let tensor = source.read(machine, frame)?;
        result.set(frame, tensor)
    })
}

pub fn to_tensor(d: &mut Decoder, op: &Operation) -> Result<()> {
    tensor_of(d, op, d.operand_value(op, 0)?)?;
    if !op.flag("writable") || !d.program.options.explore {
        return Ok(());
    }
    // Bufferization may compute anything in a writable buffer.
    let (buffer, element) = (d.operand(op, 0)?, d.element_layout(op.operands[0])?);
    d.emit(move |machine, frame| {
        if !machine.latitude.is_exploring() {
            return Ok(());
        }
        let (view, memory) = (View::read(&frame[buffer], &mut machine.memory)?, &mut machine.memory);
        if memory.allocation(view.aligned).is_some_and(|it| it.storage == Storage::Constant) {
            return Ok(());
        }
        crate::for_each_index(&view.shape(), |index| {
            memory.fill(view.address(index, element.size)?, element.size, Word::UNDEFINED)
        })
    })
}

/// Result 0 is a new buffer with the elements of operand 0, a tensor or a buffer.
pub fn to_buffer(d: &mut Decoder, op: &Operation) -> Result<()> {
    check_elements(d, op, d.operand_value(op, 0)?)?;
    let ty = d.memref_type(op.results[0])?.clone();
    let (source, buffer, out) = (Source::new(d, op.operands[0])?, NewBuffer::new(d, &ty)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let tensor = source.read(machine, frame)?;
        let view = buffer.holding(machine, &tensor)?;
        view.check_type(&ty)?;
        match ty.shape {
            Some(_) => frame.set_words(out, view.words()),
            None => frame.set_words(out, view.unranked_words(&mut machine.memory)?),
        }
        Ok(())
    })
}

fn materialize(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, destination) = (d.tensor_operand(op, 0)?, Destination::new(d, op, d.operand_value(op, 1)?)?);
    d.emit(move |machine, frame| {
        let source = frame.tensor(source)?;
        destination.write(machine, frame, |_, _, _| Ok(source))
    })
}

fn dealloc<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let [buffers, conditions, retained] = d.groups(op)?;
    well_formed(
        buffers.len() == conditions.len() && retained.len() == op.results.len(),
        "a condition for each buffer",
    )?;
    d.define_all(&op.results)?;
    let slots = |values: &[ValueId]| values.iter().map(|&value| d.slot(value)).collect::<Result<Vec<_>>>();
    let (buffers, retained) = (slots(buffers)?, slots(retained)?);
    let (conditions, results) = (d.word_slots(conditions)?, d.word_slots(&op.results)?);
    let allocation = |machine: &mut Machine, frame: &Frame, slot: Slot| {
        View::read(&frame[slot], &mut machine.memory)?.allocated.require("the memref")
    };
    d.emit(move |machine, frame| {
        let mut due = Vec::new();
        for (&buffer, &condition) in buffers.iter().zip(&conditions) {
            if frame.word(condition).require("the condition")? != 0 {
                due.push(allocation(machine, frame, buffer)?);
            }
        }
        due.sort_unstable();
        due.dedup();
        let kept = retained.iter().map(|&slot| allocation(machine, frame, slot)).collect::<Result<Vec<_>>>()?;
        for (&result, address) in results.iter().zip(&kept) {
            frame.set_word(result, Word::new(due.contains(address).into()));
        }
        due.retain(|address| !kept.contains(address));
        due.into_iter().try_for_each(|address| machine.deallocate(address))
    })
}
