//! Moves lanes to and from the elements of a memref or a tensor.

use std::sync::Arc;

use referee_ir::ValueId;
use smallvec::SmallVec;

use super::masks::check_32_bits;
use crate::decode::Decoder;
use crate::exec::{Frame, Place, Slot};
use crate::fault::{check_index, well_formed};
use crate::memory::{Run, check_alignment};
use crate::view::element_address;
use crate::{Fault, Indices, Layout, Machine, Result, Shape, Tensor, Undefined, View, Word, for_each_index};

/// Meets something that definitions forbid or leave open, but that real programs and passes rely on.
/// A usual run goes on as compiled code would. An exploring run stops, so that no difference is blamed on a pass.
pub fn dubious(machine: &Machine, fault: Fault) -> Result<()> {
    if machine.latitude.is_exploring() { Err(fault) } else { Ok(()) }
}

/// A dimension of a block of lanes.
#[derive(Clone, Copy)]
pub struct Extent {
    pub size: usize,
    /// The dimension of the base that it runs along; `None` if it repeats one element.
    pub axis: Option<usize>,
    /// Whether lanes past the end of that dimension are left out.
    pub is_clipped: bool,
    pub mask_stride: usize,
}

/// Where each lane lies, relative to the start.
pub enum Pattern {
    Block(Vec<Extent>),
    /// At signed offsets of this width along the innermost dimension.
    Scattered(Slot, u32),
    /// The enabled lanes follow each other along the innermost dimension.
    Packed,
}

/// How far beyond its dimension an index may go, as a dubious access.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Dimension,
    Base,
    Allocation,
}

pub struct Access {
    base: Place,
    element: Layout,
    start: Vec<Slot>,
    lanes: usize,
    pattern: Pattern,
    reach: Reach,
    /// A lane is enabled if it is in all of these.
    pub masks: Vec<Slot>,
    pub alignment: u64,
}

/// The enabled lanes: the first of each stretch of them, with the elements of that stretch.
type Stretches = SmallVec<[(usize, Run); 4]>;

fn lone(view: &View, lane: usize, element: i64) -> (usize, Run) {
    (lane, Run { aligned: view.aligned, first: element, step: 1, count: 1 })
}

fn elements(stretches: &Stretches) -> impl Iterator<Item = i64> {
    stretches.iter().flat_map(|(_, run)| run.numbers())
}

impl Access {
    /// For a vector that has the type of `vector`.
    pub fn new(
        d: &Decoder,
        base: ValueId,
        start: &[ValueId],
        vector: ValueId,
        pattern: Pattern,
        reach: Reach,
    ) -> Result<Access> {
        let (element, element_type) = (d.element_layout(base)?, d.ty(base).element());
        if element_type.element() != d.ty(vector).element() {
            return Err(Fault::unsupported("an access whose lanes are not of the base's type"));
        }
        let (rank, words) = (d.rank(base)?, d.layout(d.ty(vector))?.words);
        well_formed(d.ty(base).as_vector().is_none(), "a memref or a tensor to access")?;
        well_formed(start.len() == rank, "an index for each dimension")?;
        let lanes = words / element.words.max(1);
        let fits = match &pattern {
            Pattern::Block(extents) => {
                extents.iter().map(|extent| extent.size).product::<usize>() * element.words == words
                    && extents.iter().all(|extent| extent.axis.is_none_or(|axis| axis < rank))
            }
            Pattern::Scattered(offsets, _) => offsets.len as usize == lanes && rank > 0,
            Pattern::Packed => rank > 0,
        };
        if !fits {
            return Err(Fault::unsupported("an access whose vector does not fit the dimensions of its base"));
        }
        let (base, start) = (d.place(base)?, d.word_slots(start)?);
        Ok(Access { base, element, start, lanes, pattern, reach, masks: Vec::new(), alignment: 1 })
    }

    /// The base as a view, with the tensor if it is one.
    fn open(&self, frame: &mut Frame) -> Result<(View, Option<Arc<Tensor>>)> {
        match self.base {
            Place::Words(slot) => Ok((frame.view(slot)?, None)),
            Place::Tensor(slot) => {
                let tensor = frame.tensor(slot)?;
                let sizes: Indices = tensor.shape.iter().map(|&size| size as i64).collect();
                Ok((View::contiguous(0, &sizes), Some(tensor)))
            }
        }
    }

    fn is_enabled(&self, frame: &Frame, lane: usize) -> Result<bool> {
        self.masks.iter().try_fold(true, |all, &mask| Ok(all && frame[mask][lane].require("a lane of the mask")? != 0))
    }

    /// The number of the element at `index`.
    #[inline]
    fn element_at(&self, machine: &Machine, view: &View, index: &[i64]) -> Result<i64> {
        let (mut element, mut outside) = (view.offset, None);
        for (axis, ((&index, &size), &stride)) in index.iter().zip(&view.sizes).zip(&view.strides).enumerate() {
            outside = outside.or_else(|| check_index(axis, index, size).err());
            element = element.saturating_add(index.saturating_mul(stride));
        }
        let Some(fault) = outside else { return Ok(element) };
        let fault = machine.memory.locate(fault, view.aligned);
        let is_within_reach = match self.reach {
            Reach::Dimension => false,
            Reach::Base => (view.offset..view.extent().unwrap_or(0) as i64).contains(&element),
            Reach::Allocation => machine.memory.allocation(view.aligned).is_some_and(|allocation| {
                let start = i128::from(view.aligned) + i128::from(element) * i128::from(self.element.size);
                let last = i128::from(allocation.base + allocation.size) - i128::from(self.element.size);
                (i128::from(allocation.base)..=last).contains(&start)
            }),
        };
        if is_within_reach { dubious(machine, fault).map(|()| element) } else { Err(fault) }
    }

    fn block_stretches(&self, machine: &Machine, frame: &Frame, view: &View, extents: &[Extent]) -> Result<Stretches> {
        let start = frame.indices(&self.start)?;
        for (axis, &first) in start.iter().enumerate() {
            match extents.iter().find(|extent| extent.axis == Some(axis)) {
                Some(extent) if extent.is_clipped && first >= 0 => check_32_bits(machine, first)?,
                _ if self.reach != Reach::Dimension => {}
                // Even if no lane is enabled, a transfer promises that it starts in bounds.
                _ => check_index(axis, first, view.sizes[axis]).or_else(|fault| dubious(machine, fault))?,
            }
        }
        let lone_lane = Extent { size: 1, axis: None, is_clipped: false, mask_stride: 0 };
        let (row, outer) = extents.split_last().unwrap_or((&lone_lane, &[]));
        let (mut stretches, mut index, mut rows) =
            (Stretches::new(), Indices::from_slice(&start), (0..).step_by(row.size.max(1)));
        for_each_index(&outer.iter().map(|extent| extent.size).collect::<Shape>(), |within| {
            let (lane, mut mask_lane, mut is_past_end) = (rows.next().unwrap_or(0), 0, false);
            for (extent, &step) in outer.iter().zip(within) {
                mask_lane += step as usize * extent.mask_stride;
                if let Some(axis) = extent.axis {
                    index[axis] = start[axis].saturating_add(step);
                    is_past_end |= extent.is_clipped && index[axis] >= view.sizes[axis];
                }
            }
            let first = row.axis.map_or(0, |axis| start[axis]);
            let room = row.axis.map_or(i64::MAX, |axis| view.sizes[axis].saturating_sub(first));
            let length = if row.is_clipped { room.clamp(0, row.size as i64) as usize } else { row.size };
            let mut element_at = |step: usize| {
                row.axis.into_iter().for_each(|axis| index[axis] = first.saturating_add(step as i64));
                self.element_at(machine, view, &index)
            };
            let is_enabled = |step: usize| self.is_enabled(frame, mask_lane + step * row.mask_stride);
            let mut next = if is_past_end { length } else { 0 };
            while next < length {
                let from = next;
                next += 1;
                if !is_enabled(from)? {
                    continue;
                }
                let first_element = element_at(from)?;
                // The lanes that follow share its checks as long as they stay within their dimension.
                let end = if first >= 0 { room.clamp(0, length as i64) as usize } else { 0 };
                if self.masks.is_empty() {
                    next = next.max(end);
                }
                while next < end && is_enabled(next)? {
                    next += 1;
                }
                if self.reach != Reach::Dimension && next - from > 1 {
                    element_at(next - 1)?;
                }
                let step = row.axis.map_or(0, |axis| view.strides[axis]);
                stretches
                    .push((lane + from, Run { aligned: view.aligned, first: first_element, step, count: next - from }));
            }
            Ok(())
        })
        .map(|()| stretches)
    }

    fn stretches(&self, machine: &mut Machine, frame: &Frame, view: &View) -> Result<Stretches> {
        machine.spend(self.lanes as u64)?;
        // With no lane enabled, the start of a masked access may even be poison.
        if self.reach == Reach::Base && self.masks.iter().any(|&mask| frame[mask].iter().all(|bit| *bit == Word::ZERO))
        {
            return Ok(Stretches::new());
        }
        if let Pattern::Block(extents) = &self.pattern {
            return self.block_stretches(machine, frame, view, extents);
        }
        let (mut stretches, mut index) = (Stretches::new(), frame.indices(&self.start)?);
        let innermost = index.len() - 1;
        let first = index[innermost];
        for lane in 0..self.lanes {
            if self.is_enabled(frame, lane)? {
                let offset = match self.pattern {
                    Pattern::Scattered(offsets, width) => {
                        Word::new(frame[offsets][lane].require("an offset")?).signed(width)
                    }
                    _ => stretches.len() as i64,
                };
                index[innermost] = first.wrapping_add(offset);
                stretches.push(lone(view, lane, self.element_at(machine, view, &index)?));
            }
        }
        Ok(stretches)
    }

    /// The stated alignment holds for each lane of a gather, and otherwise for the start.
    fn check_alignment(&self, frame: &Frame, view: &View, stretches: &Stretches) -> Result<()> {
        if self.alignment == 1 || stretches.is_empty() || matches!(self.base, Place::Tensor(_)) {
            return Ok(());
        }
        let check =
            |element| check_alignment(element_address(view.aligned, element, self.element.size)?, self.alignment);
        if let Pattern::Scattered(..) = self.pattern {
            return elements(stretches).try_for_each(check);
        }
        let steps = frame.indices(&self.start)?.into_iter().zip(&view.strides);
        check(steps.fold(view.offset, |element, (index, &stride)| element.wrapping_add(index.wrapping_mul(stride))))
    }

    /// Reads the enabled lanes into `out`. The others repeat the words of `otherwise`.
    pub fn emit_read(self, d: &mut Decoder, otherwise: Slot, out: Slot) -> Result<()> {
        let words = self.element.words;
        d.emit(move |machine, frame| {
            let (view, tensor) = self.open(frame)?;
            let stretches = self.stretches(machine, frame, &view)?;
            self.check_alignment(frame, &view, &stretches)?;
            let (inputs, out) = frame.split(out);
            if stretches.iter().map(|(_, run)| run.count).sum::<usize>() < self.lanes {
                out.iter_mut().zip(inputs[otherwise].iter().cycle()).for_each(|(word, other)| *word = *other);
            }
            for &(lane, run) in &stretches {
                let lanes = &mut out[lane * words..][..run.count * words];
                match &tensor {
                    Some(tensor) => run.read(&tensor.words, words, lanes),
                    None => machine.memory.load_run(run, &self.element, lanes)?,
                }
            }
            Ok(())
        })
    }

    /// Writes the enabled lanes of `value`. If the base is a tensor, `result` is the new one.
    pub fn emit_write(self, d: &mut Decoder, value: Slot, result: Option<ValueId>) -> Result<()> {
        well_formed(result.is_some() == matches!(self.base, Place::Tensor(_)), "a result only for a tensor")?;
        let (words, out) = (self.element.words, result.map(|result| d.define(result)?.tensor()).transpose()?);
        d.emit(move |machine, frame| {
            let (view, tensor) = self.open(frame)?;
            let stretches = self.stretches(machine, frame, &view)?;
            self.check_alignment(frame, &view, &stretches)?;
            if matches!(self.pattern, Pattern::Scattered(..))
                && machine.latitude.is_exploring()
                && has_repeats(&stretches)
            {
                dubious(machine, Undefined::Rule("two lanes of a scatter have one offset").into())?;
            }
            let mut lanes =
                stretches.iter().map(|&(lane, run)| (&frame[value][lane * words..][..run.count * words], run));
            let Some((mut tensor, out)) = tensor.zip(out) else {
                return lanes.try_for_each(|(lanes, run)| machine.memory.store_run(run, &self.element, lanes));
            };
            let elements = &mut machine.unshared(&mut tensor)?.words;
            lanes.for_each(|(lanes, run)| run.write(elements, words, lanes));
            frame.set_tensor(out, tensor);
            Ok(())
        })
    }
}

fn has_repeats(stretches: &Stretches) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    !elements(stretches).all(|element| seen.insert(element))
}
