//! Members of structs and arrays, and lanes of vectors.

use referee_ir::Operation;

use crate::decode::Decoder;
use crate::exec::{Frame, Slot};
use crate::fault::OrMalformed;
use crate::table::{OpDef, op};
use crate::{Result, Word};

const NO_SUCH_LANE: &str = "If there is no such lane.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("llvm.extractvalue", "Gives a member of a struct or array.", extract_value),
    op("llvm.insertvalue", "Gives a struct or array with one member replaced.", insert_value),
    op("llvm.extractelement", "Gives a lane of a vector.", extract_element).poison(NO_SUCH_LANE),
    op("llvm.insertelement", "Gives a vector with one lane replaced.", insert_element).poison(NO_SUCH_LANE),
    op("llvm.shufflevector", "Gives the lanes of two vectors that a mask names.", shuffle).poison("In a lane whose mask is -1."),
];

/// The part of `whole`, a value of operand 0's type, that the attribute `position` names.
fn member(d: &Decoder, op: &Operation, whole: Slot) -> Result<Slot> {
    let outer = d.layout(d.operand_type(op, 0)?)?;
    let step = |(first, layout), index: i64| {
        crate::Layout::member(layout, index as usize).map(|(skipped, _, inner)| (first + skipped, inner))
    };
    let (first, layout) = op
        .integers("position")
        .and_then(|path| path.into_iter().try_fold((0, &outer), step))
        .or_malformed("a position within the type")?;
    whole.part(first, layout.words)
}

fn extract_value(d: &mut Decoder, op: &Operation) -> Result<()> {
    d.alias(op, 0, member(d, op, d.operand(op, 0)?)?)
}

fn insert_value(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([whole, value], out) = (d.operands(op)?, d.result(op, 0)?);
    d.copy(whole, out)?;
    d.copy(value, member(d, op, out)?)
}

/// The lane of `vector`, of `words` words, that `position` names, or the poison that stands for no lane.
fn lane(frame: &Frame, vector: Slot, words: u32, position: Slot) -> std::result::Result<Slot, Word> {
    let position = frame.word(position);
    Word::taint([position]).map_or(Ok(()), Err)?;
    vector.part((position.bits as usize).saturating_mul(words as usize), words as usize).map_err(|_| Word::POISON)
}

fn extract_element(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (vector, position, out) = (d.operand(op, 0)?, d.word_operand(op, 1)?, d.result(op, 0)?);
    d.emit(move |_, frame| {
        match lane(frame, vector, out.len, position) {
            Ok(lane) => frame.copy(lane, out),
            Err(poison) => frame[out].fill(poison),
        }
        Ok(())
    })
}

fn insert_element(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([vector, value], position, out) = (d.operands(op)?, d.word_operand(op, 2)?, d.result(op, 0)?);
    d.copy(vector, out)?;
    d.emit(move |_, frame| {
        match lane(frame, out, value.len, position) {
            Ok(lane) => frame.copy(value, lane),
            Err(poison) => frame[out].fill(poison),
        }
        Ok(())
    })
}

fn shuffle(d: &mut Decoder, op: &Operation) -> Result<()> {
    let ([a, b], words) = (d.operands(op)?, d.scalar_type(d.result_type(op, 0)?)?.words());
    let (poison, out, lanes) = (d.constant(&vec![Word::POISON; words])?, d.result(op, 0)?, a.len as usize / words);
    let source = |index: i64| match usize::try_from(index) {
        Ok(index) if index < lanes => a.part(index * words, words),
        Ok(index) => b.part((index - lanes).saturating_mul(words), words),
        Err(_) => Ok(poison),
    };
    let sources = op.integers("mask").or_malformed("a mask")?.into_iter().map(source).collect::<Result<Vec<_>>>()?;
    d.emit(move |_, frame| {
        let (inputs, out) = frame.split(out);
        // The mask of a scalable vector is written for its base size, and is the same throughout.
        out.chunks_mut(words)
            .zip(sources.iter().cycle())
            .for_each(|(lane, &source)| lane.copy_from_slice(&inputs[source]));
        Ok(())
    })
}
