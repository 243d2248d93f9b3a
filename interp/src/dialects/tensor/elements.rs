//! Making tensors, and reading and replacing single elements.

use std::ops::Range;

use referee_ir::{Operation, ValueId};

use super::operands::{TensorResult, checked_shape};
use crate::decode::Decoder;
use crate::exec::{Body, Frame, Place, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::value::defined_indices;
use crate::{Machine, Result, Shape, Tensor, Word, for_each_index};

/// The sizes of the first result of `op`.
fn result_sizes(d: &mut Decoder, op: &Operation, dynamic: &[ValueId]) -> Result<Vec<Slot>> {
    d.fill_in(&d.result_type(op, 0)?.shape().or_malformed("a ranked result")?, dynamic)
}

fn uniform(d: &mut Decoder, op: &Operation, element: Slot, dynamic: &[ValueId]) -> Result<()> {
    let (sizes, result) = (result_sizes(d, op, dynamic)?, TensorResult::of(d, op)?);
    well_formed(element.len as usize == result.element_words, "a value of the element type")?;
    d.emit(move |machine, frame| {
        let tensor = machine.filled(checked_shape(&frame.indices(&sizes)?)?, &frame[element])?;
        result.set(frame, tensor)
    })
}

/// A tensor of undefined bits.
pub fn undefined(d: &mut Decoder, op: &Operation, dynamic: &[ValueId]) -> Result<()> {
    let scalars = d.element_layout(d.result_value(op, 0)?)?.scalars();
    let widths = scalars.into_iter().flat_map(|scalar| scalar.word_widths());
    let element = d.constant(&widths.map(|width| Word::UNDEFINED.truncated(width)).collect::<Vec<_>>())?;
    uniform(d, op, element, dynamic)
}

pub fn splat(d: &mut Decoder, op: &Operation) -> Result<()> {
    let element = d.operand(op, 0)?;
    uniform(d, op, element, &op.operands[1..])
}

pub fn from_elements(d: &mut Decoder, op: &Operation) -> Result<()> {
    let elements = d.slots(&op.operands)?;
    let (ty, result) = (d.result_type(op, 0)?, TensorResult::of(d, op)?);
    let shape = checked_shape(&ty.static_shape().or_malformed("a static shape")?)?;
    well_formed(
        ty.element_count() == Some(elements.len())
            && elements.iter().all(|slot| slot.len as usize == result.element_words),
        "an operand for each element",
    )?;
    d.emit(move |_, frame| {
        let words = elements.iter().flat_map(|&slot| &frame[slot]).copied().collect();
        result.set(frame, Tensor { shape: shape.clone(), words })
    })
}

/// A region that gives the element at an index.
pub struct Generator {
    body: Body,
    indices: Vec<Slot>,
    element: Slot,
}

impl Generator {
    pub fn new<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<Generator> {
        let (block, result) = (d.block(op, 0)?, d.result_value(op, 0)?);
        d.define_all(&block.arguments)?;
        let (indices, body) = (d.word_slots(&block.arguments)?, d.payload(block)?);
        let &[Place::Words(element)] = &body.results[..] else { return None.or_malformed("one yielded element") };
        well_formed(
            indices.len() == d.rank(result)? && element.len as usize == d.element_layout(result)?.words,
            "a region from indices to an element",
        )?;
        Ok(Generator { body, indices, element })
    }

    /// A tensor in which at least the elements at the `wanted` indices are the region's.
    pub fn generate(
        &self,
        machine: &mut Machine,
        frame: &mut Frame,
        shape: Shape,
        wanted: impl Fn(&[i64]) -> bool,
    ) -> Result<Tensor> {
        let mut tensor = machine.filled(shape.clone(), &frame[self.element])?;
        let only_ends = self.body.code.instructions.len() == 1;
        if only_ends && !self.indices.contains(&self.element) {
            return Ok(tensor);
        }
        let mut starts = (0..).step_by((self.element.len as usize).max(1));
        for_each_index(&shape, |index| -> Result<()> {
            let start = starts.next().unwrap_or_default();
            if wanted(index) {
                self.indices.iter().zip(index).for_each(|(&slot, &at)| frame.set_word(slot, Word::index(at)));
                machine.run_body(&self.body, frame)?;
                tensor.words.write(start, 1, &frame[self.element]);
            }
            Ok(())
        })?;
        tensor.words.settle();
        Ok(tensor)
    }
}

pub fn generate<'p>(d: &mut Decoder<'p>, op: &'p Operation) -> Result<()> {
    let (sizes, generator) = (result_sizes(d, op, &op.operands)?, Generator::new(d, op)?);
    let result = TensorResult::of(d, op)?;
    d.emit(move |machine, frame| {
        let shape = checked_shape(&frame.indices(&sizes)?)?;
        let tensor = generator.generate(machine, frame, shape, |_| true)?;
        result.set(frame, tensor)
    })
}

/// The indices that follow the tensor in operand `tensor`, which address a value like `element`.
fn element_indices(d: &Decoder, op: &Operation, tensor: usize, element: Slot) -> Result<Vec<Slot>> {
    let (value, indices) = (d.operand_value(op, tensor)?, d.trailing_indices(op, tensor + 1)?);
    well_formed(indices.len() == d.rank(value)?, "an index for each dimension")?;
    well_formed(element.len as usize == d.element_layout(value)?.words, "a value of the element type")?;
    Ok(indices)
}

#[inline(always)]
fn element_at(tensor: &Tensor, words: &[Word], indices: &[Slot], element: Slot) -> Result<Range<usize>> {
    let indices = defined_indices(indices.iter().map(|slot| words[slot.start as usize]), "an index")?;
    tensor.words_of(&indices, element.len as usize)
}

pub fn extract(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (source, out) = (d.tensor_operand(op, 0)?, d.result(op, 0)?);
    let indices = element_indices(d, op, 0, out)?;
    d.emit(move |_, frame| {
        frame.with_tensor(source, |tensor, words| {
            let element = element_at(tensor, words, &indices, out)?;
            tensor.words.read(element.start, 1, &mut words[out.range()]);
            Ok(())
        })
    })
}

pub fn insert(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (element, target) = (d.operand(op, 0)?, d.tensor_operand(op, 1)?);
    let (indices, result) = (element_indices(d, op, 1, element)?, TensorResult::of(d, op)?);
    d.emit(move |machine, frame| {
        let mut tensor = frame.tensor(target)?;
        let words = element_at(&tensor, &frame.words, &indices, element)?;
        let changed = &mut machine.unshared(&mut tensor)?.words;
        words.zip(&frame[element]).for_each(|(at, &word)| changed.set(at, word));
        result.set(frame, tensor)
    })
}
