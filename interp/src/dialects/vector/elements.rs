//! Single lanes and sub-vectors.

use referee_ir::Operation;

use super::lanes::{Lanes, lane_count};
use crate::decode::Decoder;
use crate::exec::{Frame, Slot};
use crate::fault::{OrMalformed, well_formed};
use crate::{Result, ScalarType, Word};

/// A sub-vector, named by an index for each leading dimension.
struct Position {
    /// The words that the static indices skip; `None` if one of them is out of range.
    skipped: Option<usize>,
    dynamic: Vec<DynamicIndex>,
    words: usize,
}

struct DynamicIndex {
    slot: Slot,
    size: usize,
    stride: usize,
}

impl Position {
    /// The dynamic indices are the operands from `first` on.
    fn of(d: &Decoder, op: &Operation, whole: &Lanes, first: usize) -> Result<Position> {
        const DYNAMIC: i64 = i64::MIN;
        let mut operands = d.trailing_indices(op, first)?.into_iter();
        let entries = op.integers("static_position").or_else(|| op.integers("position"));
        let entries = entries.unwrap_or_else(|| vec![DYNAMIC; operands.len()]);
        well_formed(entries.len() <= whole.shape.len(), "at most an index for each dimension")?;
        let mut position = Position { skipped: Some(0), dynamic: Vec::new(), words: whole.slot.len as usize };
        for (entry, &size) in entries.into_iter().zip(&whole.shape) {
            position.words /= size;
            if entry == DYNAMIC {
                let slot = operands.next().or_malformed("an operand for each dynamic index")?;
                position.dynamic.push(DynamicIndex { slot, size, stride: position.words });
            } else {
                let index = usize::try_from(entry).ok().filter(|&index| index < size);
                position.skipped = position.skipped.zip(index).map(|(skipped, index)| skipped + index * position.words);
            }
        }
        Ok(position)
    }

    /// The part of `whole`, or the word that stands for no part.
    fn within(&self, whole: Slot, frame: &Frame) -> std::result::Result<Slot, Word> {
        let mut first = self.skipped.ok_or(Word::POISON)?;
        for index in &self.dynamic {
            // An undefined index may be one that is out of range.
            let word = frame.word(index.slot);
            if !word.is_defined() || word.bits >= index.size as u64 {
                return Err(if word.is_poison() { word } else { Word::POISON });
            }
            first += word.bits as usize * index.stride;
        }
        Ok(Slot { start: whole.start + first as u32, len: self.words as u32 })
    }

    /// The words that are skipped, if no run is needed to know it.
    fn fixed(&self) -> Option<usize> {
        self.skipped.filter(|_| self.dynamic.is_empty())
    }
}

pub fn extract(d: &mut Decoder, op: &Operation) -> Result<()> {
    let whole = d.operand_lanes(op, 0)?;
    let (position, id) = (Position::of(d, op, &whole, 1)?, op.id);
    if let Some(first) = position.fixed() {
        return d.alias(op, 0, whole.slot.part(first, position.words)?);
    }
    let out = d.result(op, 0)?;
    well_formed(out.len as usize == position.words, "a result of the sub-vector's type")?;
    d.emit(move |_, frame| {
        match position.within(whole.slot, frame) {
            Ok(part) => frame.copy(part, out),
            Err(poison) => frame[out].fill(poison.made_by(id)),
        }
        Ok(())
    })
}

pub fn insert(d: &mut Decoder, op: &Operation) -> Result<()> {
    let (value, whole, out) = (d.operand(op, 0)?, d.operand_lanes(op, 1)?, d.result(op, 0)?);
    let (position, id) = (Position::of(d, op, &whole, 2)?, op.id);
    well_formed(value.len as usize == position.words, "a value of the sub-vector's type")?;
    d.copy(whole.slot, out)?;
    if let Some(first) = position.fixed() {
        return d.copy(value, out.part(first, position.words)?);
    }
    d.emit(move |_, frame| {
        match position.within(out, frame) {
            Ok(part) => frame.copy(value, part),
            Err(poison) => frame[out].fill(poison.made_by(id)),
        }
        Ok(())
    })
}

pub fn from_elements(d: &mut Decoder, op: &Operation) -> Result<()> {
    let parts = d.slots(&op.operands)?;
    d.assemble(op, &parts)
}

pub fn to_elements(d: &mut Decoder, op: &Operation) -> Result<()> {
    let source = d.operand_lanes(op, 0)?;
    (0..source.count()).try_for_each(|index| d.alias(op, index, source.lane(index)?))
}

/// Result 0 is these constants, one for each lane.
fn numbers(d: &mut Decoder, op: &Operation, numbers: impl Iterator<Item = usize>) -> Result<()> {
    let scalar: ScalarType = d.scalar_type(d.result_type(op, 0)?)?;
    let lane = |number: usize| {
        let low = Word::new(number as u64).truncated(scalar.width().min(64));
        std::iter::once(low).chain(std::iter::repeat_n(Word::ZERO, scalar.words() - 1))
    };
    let slot = d.constant(&numbers.flat_map(lane).collect::<Vec<_>>())?;
    d.alias(op, 0, slot)
}

pub fn step(d: &mut Decoder, op: &Operation) -> Result<()> {
    let count = lane_count(&d.shape_of(d.result_value(op, 0)?)?)?;
    numbers(d, op, 0..count)
}

pub fn vscale(d: &mut Decoder, op: &Operation) -> Result<()> {
    numbers(d, op, std::iter::once(d.program.options.vscale))
}
