//! The lanes of a value, as the decoder sees them.

use referee_ir::{Operation, ValueId};

use crate::decode::Decoder;
use crate::exec::Slot;
use crate::fault::{OrMalformed, well_formed};
use crate::{Fault, Result, ScalarType, Shape, Word};

/// Decoding makes tables with an entry for each lane.
const MOST_LANES: usize = 1 << 24;

/// A vector in the frame. A scalar counts as one of rank 0.
#[derive(Clone, Debug)]
pub struct Lanes {
    pub slot: Slot,
    pub shape: Shape,
    pub scalar: ScalarType,
}

/// The number of points in `shape`, if a table of them is of a sensible size.
pub fn lane_count(shape: &[usize]) -> Result<usize> {
    let count = shape.iter().try_fold(1usize, |count, &size| count.checked_mul(size));
    count.filter(|count| (1..=MOST_LANES).contains(count)).ok_or_else(|| Fault::unsupported("a vector of this size"))
}

/// How many lanes apart the neighbours along each dimension lie.
pub fn row_major(shape: &[usize]) -> Shape {
    (1..=shape.len()).map(|inner| shape[inner..].iter().product()).collect()
}

/// For each point of `shape` in row-major order, the sum of its indices times `strides`.
pub fn strided(shape: &[usize], strides: &[usize]) -> Vec<usize> {
    shape.iter().zip(strides).fold(vec![0], |outer, (&size, &stride)| {
        outer.into_iter().flat_map(|start| (0..size).map(move |index| start + index * stride)).collect()
    })
}

impl Lanes {
    pub fn count(&self) -> usize {
        self.slot.len as usize / self.scalar.words()
    }

    pub fn strides(&self) -> Shape {
        row_major(&self.shape)
    }

    /// `count` lanes from lane `first`.
    pub fn run(&self, first: usize, count: usize) -> Result<Slot> {
        self.slot.part(first.saturating_mul(self.scalar.words()), count.saturating_mul(self.scalar.words()))
    }

    pub fn lane(&self, index: usize) -> Result<Slot> {
        self.run(index, 1)
    }

    pub fn pick(&self, indices: impl IntoIterator<Item = usize>) -> Result<Vec<Slot>> {
        indices.into_iter().map(|index| self.lane(index)).collect()
    }
}

impl Decoder<'_> {
    /// The sizes of a vector value; none for a scalar.
    pub fn shape_of(&self, value: ValueId) -> Result<Shape> {
        let (ty, mut shape) = (self.ty(value), self.vector_shape(self.ty(value)));
        if let (None, crate::LayoutKind::Vector { lanes, .. }) = (ty.as_vector(), self.layout(ty)?.kind) {
            shape.push(lanes);
        }
        lane_count(&shape).map(|_| shape)
    }

    pub fn lanes(&self, value: ValueId) -> Result<Lanes> {
        let lanes =
            Lanes { slot: self.slot(value)?, shape: self.shape_of(value)?, scalar: self.scalar_type(self.ty(value))? };
        well_formed(lanes.count() == lane_count(&lanes.shape)?, "a scalar or a vector of scalars")?;
        Ok(lanes)
    }

    pub fn operand_lanes(&self, op: &Operation, index: usize) -> Result<Lanes> {
        self.lanes(self.operand_value(op, index)?)
    }

    /// A new place for result `index`.
    pub fn result_lanes(&mut self, op: &Operation, index: usize) -> Result<Lanes> {
        self.result(op, index)?;
        self.lanes(self.result_value(op, index)?)
    }

    /// The slot of a mask that must have `count` lanes.
    pub fn mask_of(&self, mask: ValueId, count: usize) -> Result<Slot> {
        Some(self.slot(mask)?).filter(|slot| slot.len as usize == count).or_malformed("a mask of the matching shape")
    }

    /// `words` words of poison that `op` makes.
    pub fn poison(&mut self, op: &Operation, words: usize) -> Result<Slot> {
        self.constant(&vec![Word::POISON.made_by(op.id); words])
    }

    /// A slot with the words of `parts`, one after the other. Parts that lie so already are not copied.
    pub fn joined(&mut self, parts: &[Slot]) -> Result<Slot> {
        let length: usize = parts.iter().map(|part| part.len as usize).sum();
        if parts.windows(2).all(|pair| pair[0].range().end == pair[1].range().start) {
            return Ok(Slot { start: parts.first().map_or(0, |first| first.start), len: length as u32 });
        }
        let out = self.temporary(length)?;
        let sources: Vec<u32> = parts.iter().flat_map(|part| part.start..part.start + part.len).collect();
        self.emit(move |machine, frame| {
            out.range().zip(&sources).for_each(|(to, &from)| frame.words[to] = frame.words[from as usize]);
            machine.spend(u64::from(out.len / 8))
        })?;
        Ok(out)
    }

    /// Makes result 0 of `op` out of `parts`.
    pub fn assemble(&mut self, op: &Operation, parts: &[Slot]) -> Result<()> {
        let slot = self.joined(parts)?;
        self.alias(op, 0, slot)
    }
}
