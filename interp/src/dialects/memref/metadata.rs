//! Questions and promises about a memref's descriptor.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::fault::{OrMalformed, check_index};
use crate::{Result, Undefined, View, Word};

pub fn dim(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([memref, axis], out) = (d.operands(op)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        let (view, axis) = (View::read(&frame[memref], &mut machine.memory)?, frame.index(axis)?);
        check_index(0, axis, view.rank() as i64)?;
        frame.set_word(out, Word::index(view.sizes[axis as usize]));
        Ok(())
    })
}

pub fn rank(d: &mut Decoder, op: &Operation) -> Result<()> {
    let slot = match d.rank(d.operand_value(op, 0)?) {
        Ok(rank) => d.index_constant(rank as i64)?,
        Err(_) => d.operand(op, 0)?.part(0, 1)?,
    };
    d.alias(op, 0, slot)
}

pub fn strided_metadata(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (memref, base, zero) = (d.operand(op, 0)?, d.result(op, 0)?, d.index_constant(0)?);
    d.copy(memref.part(0, 2)?, base.part(0, 2)?)?;
    d.copy(zero, base.part(2, 1)?)?;
    (1..op.results.len()).try_for_each(|index| d.alias(op, index, memref.part(index + 1, 1)?))
}

pub fn aligned_pointer(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (memref, out) = (d.operand(op, 0)?, d.result(op, 0)?);
    d.emit(move |machine, frame| {
        frame.set_word(out, Word::new(View::read(&frame[memref], &mut machine.memory)?.aligned));
        Ok(())
    })
}

pub fn assume_alignment(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (memref, size) = (d.operand(op, 0)?, d.element_layout(op.operands[0])?.size);
    let align = op.integer("alignment").filter(|&align| align > 0).or_malformed("an alignment")? as u64;
    // Before MLIR 21 it has no result, and a false promise is undefined behaviour.
    let out = if op.results.is_empty() { None } else { Some(d.result(op, 0)?) };
    d.emit(move |machine, frame| {
        let view = View::read(&frame[memref], &mut machine.memory)?;
        let holds = view.aligned.wrapping_add((view.offset as u64).wrapping_mul(size)).is_multiple_of(align);
        match out {
            Some(out) if holds => frame.copy(memref.part(0, out.len as usize)?, out),
            Some(out) => frame[out].fill(Word::POISON),
            None if holds => {}
            None => return Err(Undefined::Misaligned(align).into()),
        }
        Ok(())
    })
}

pub fn distinct_objects(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.bind_all(&op.results, &d.places(&op.operands)?)
}
