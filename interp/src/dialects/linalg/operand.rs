//! A tensor or buffer of a structured operation, and the element that each point of the loops touches.

use std::borrow::Cow;
use std::sync::Arc;

use referee_ir::ValueId;
use referee_ir::affine::{AffineExpr, AffineMap};
use rustc_hash::FxHashSet;
use smallvec::smallvec;

use crate::decode::Decoder;
use crate::dialects::affine::eval::{evaluate, fitting};
use crate::dialects::tensor::operands::TensorResult;
use crate::exec::{Frame, Place, Slot};
use crate::fault::{check_each, check_equal, check_index, well_formed};
use crate::memory::{Run, check_alignment, same_zone};
use crate::scalar::products::Walk;
use crate::{Indices, Layout, Machine, Memory, Packed, Result, Tensor, View, Word, for_each_index};

/// `constant + sum(factor * loop variable)`.
struct Linear {
    constant: i64,
    factors: Indices,
}

pub struct Operand {
    place: Place,
    pub element: Layout,
    pub map: AffineMap,
    /// The results of the map, unless one divides.
    linear: Option<Vec<Linear>>,
    /// Where the body takes the element, if it uses it.
    pub argument: Option<Slot>,
    /// For an output, where the body leaves the new element.
    pub yielded: Option<Slot>,
    pub result: Option<TensorResult>,
}

enum Elements {
    Input(Arc<Tensor>),
    Output(Packed),
    Buffer,
}

/// An operand during one run.
pub struct Cursor<'o> {
    pub operand: &'o Operand,
    elements: Elements,
    view: View,
    /// The number of the element at a point, if the map is linear.
    position: Linear,
}

impl Linear {
    fn of(expr: &AffineExpr, dimensions: usize) -> Option<Linear> {
        let layout = AffineMap { dimensions, symbols: 0, results: vec![expr.clone()] }.as_strided()?;
        Some(Linear { constant: layout.offset?, factors: layout.strides.into_iter().collect::<Option<_>>()? })
    }

    /// The least or the greatest value in loops of these sizes, as `pick` says.
    fn extreme(&self, sizes: &[usize], pick: fn(i64, i64) -> i64) -> Result<i64> {
        let add =
            |sum: i64, (&factor, &size): (&i64, &usize)| sum.checked_add(pick(factor, 0).checked_mul(size as i64 - 1)?);
        fitting(self.factors.iter().zip(sizes).try_fold(self.constant, add), 64)
    }
}

impl Operand {
    pub fn new(d: &Decoder, value: ValueId, map: AffineMap) -> Result<Operand> {
        well_formed(map.results.len() == d.rank(value)? && map.symbols == 0, "an index for each dimension")?;
        let linear = map.results.iter().map(|expr| Linear::of(expr, map.dimensions)).collect();
        let (place, element) = (d.place(value)?, d.element_layout(value)?);
        Ok(Operand { place, element, map, linear, argument: None, yielded: None, result: None })
    }

    pub fn is_linear(&self) -> bool {
        self.linear.is_some()
    }

    fn position_in(&self, view: &View) -> Linear {
        let mut position = Linear { constant: view.offset, factors: smallvec![0; self.map.dimensions] };
        for (index, &stride) in self.linear.iter().flatten().zip(&view.strides) {
            let add = |sum: &mut i64, term: i64| *sum = sum.wrapping_add(term.wrapping_mul(stride));
            add(&mut position.constant, index.constant);
            position.factors.iter_mut().zip(&index.factors).for_each(|(sum, &factor)| add(sum, factor));
        }
        position
    }

    pub fn open(&self, machine: &mut Machine, frame: &mut Frame) -> Result<Cursor<'_>> {
        let (view, elements) = match self.place {
            Place::Words(slot) => (frame.view(slot)?, Elements::Buffer),
            Place::Tensor(slot) => {
                let mut tensor = frame.tensor(slot)?;
                let view = tensor.window();
                match self.yielded {
                    Some(_) => (view, Elements::Output(std::mem::take(&mut machine.unshared(&mut tensor)?.words))),
                    None => (view, Elements::Input(tensor)),
                }
            }
        };
        let position = self.position_in(&view);
        Ok(Cursor { operand: self, elements, view, position })
    }
}

impl Cursor<'_> {
    pub fn size(&self, axis: usize) -> usize {
        self.view.sizes[axis].max(0) as usize
    }

    /// Undefined behaviour unless loops of these sizes fit the operand.
    pub fn check_fits(&self, loops: &[usize]) -> Result<()> {
        let is_empty = loops.contains(&0);
        check_each(self.operand.map.results.iter().zip(&self.view.sizes), |axis, (expr, &size)| {
            if let AffineExpr::Dimension(position) = *expr {
                check_equal("the size of an operand along a loop", loops[position] as i64, size)?;
            } else if let Some(linear) = &self.operand.linear {
                // Even if another loop is empty, a window must fit: the verifier asks the same of static sizes.
                let (least, greatest) =
                    (linear[axis].extreme(loops, i64::min)?, linear[axis].extreme(loops, i64::max)?);
                if !is_empty {
                    check_index(axis, least, size)?;
                }
                if greatest >= 0 {
                    check_index(axis, greatest, size)?;
                }
            }
            Ok(())
        })?;
        if is_empty { Ok(()) } else { check_alignment(self.view.aligned, self.operand.element.access_align()) }
    }

    /// Whether one may write an element that the other touches at another point.
    pub fn interferes_with(&self, other: &Cursor) -> bool {
        let (ours, theirs) = (&self.position, &other.position);
        let is_in_step = self.view.aligned == other.view.aligned
            && self.operand.element.size == other.operand.element.size
            && (ours.constant, &ours.factors) == (theirs.constant, &theirs.factors);
        self.shares_allocation(other) && self.operand.yielded.or(other.operand.yielded).is_some() && !is_in_step
    }

    pub fn shares_allocation(&self, other: &Cursor) -> bool {
        matches!((&self.elements, &other.elements), (Elements::Buffer, Elements::Buffer))
            && same_zone(self.view.aligned, other.view.aligned)
    }

    /// Whether two buffers have an element in common.
    pub fn overlaps(&self, other: &Cursor) -> Result<bool> {
        let (mut addresses, mut is_shared) = (FxHashSet::default(), false);
        let address = |cursor: &Cursor, index: &[i64]| cursor.view.address(index, cursor.operand.element.size);
        for_each_index(&self.view.shape(), |index| address(self, index).map(|it| _ = addresses.insert(it)))?;
        for_each_index(&other.view.shape(), |index| {
            address(other, index).map(|it| is_shared |= addresses.contains(&it))
        })?;
        Ok(is_shared)
    }

    /// How many elements lie between those of two neighbours along a loop.
    #[inline]
    pub fn step(&self, axis: usize) -> i64 {
        self.position.factors[axis]
    }

    /// The number of the element at `point`.
    #[inline]
    fn element_at(&self, point: &[i64]) -> Result<i64> {
        let add = |sum: i64, (index, factor): (i64, &i64)| sum.wrapping_add(index.wrapping_mul(*factor));
        if self.operand.is_linear() {
            return Ok(point.iter().copied().zip(&self.position.factors).fold(self.position.constant, add));
        }
        self.operand.map.results.iter().enumerate().try_fold(self.view.offset, |sum, (axis, expr)| {
            let index = evaluate(expr, point.len(), 64, &|position| point[position])?;
            check_index(axis, index, self.view.sizes[axis]).map(|()| add(sum, (index, &self.view.strides[axis])))
        })
    }

    /// `count` elements from the one at `point` on, along a loop or, for one element, along none.
    #[inline]
    pub fn run_from(&self, point: &[i64], axis: Option<usize>, count: usize) -> Result<Run> {
        let step = axis.map_or(1, |axis| self.step(axis));
        Ok(Run { aligned: self.view.aligned, first: self.element_at(point)?, step, count })
    }

    #[inline]
    pub fn read(&self, memory: &mut Memory, run: Run, out: &mut [Word]) -> Result<()> {
        let element = &self.operand.element;
        match &self.elements {
            Elements::Input(tensor) => run.read(&tensor.words, element.words, out),
            Elements::Output(words) => run.read(words, element.words, out),
            Elements::Buffer => memory.load_run(run, element, out)?,
        }
        Ok(())
    }

    #[inline]
    pub fn write(&mut self, memory: &mut Memory, run: Run, new: &[Word]) -> Result<()> {
        let Elements::Output(words) = &mut self.elements else {
            return memory.store_run(run, &self.operand.element, new);
        };
        run.write(words, self.operand.element.words, new);
        Ok(())
    }

    pub fn element_count(&self) -> u64 {
        self.view.element_count()
    }

    /// All its elements in row-major order; `None` if a copy would not stand for the buffer.
    pub fn whole(&self, memory: &mut Memory) -> Option<Cow<'_, Packed>> {
        match &self.elements {
            Elements::Input(tensor) => Some(Cow::Borrowed(&tensor.words)),
            Elements::Output(words) => Some(Cow::Borrowed(words)),
            Elements::Buffer if memory.races.is_watching() || !self.view.has_distinct_elements() => None,
            Elements::Buffer => self.view.load_all(memory, &self.operand.element).ok().map(|all| Cow::Owned(all.words)),
        }
    }

    /// How the loops go through [`Self::whole`].
    pub fn walk(&self) -> Walk {
        let Linear { constant, factors } = self.operand.position_in(&View::contiguous(0, &self.view.sizes));
        Walk { first: constant, strides: factors }
    }

    /// Lets `change` work on [`Self::whole`] of an output, and keeps the result if it says so.
    pub fn change_whole(&mut self, memory: &mut Memory, change: impl FnOnce(&mut Packed) -> bool) -> Result<bool> {
        if let Elements::Output(words) = &mut self.elements {
            return Ok(change(words));
        }
        let Some(mut words) = self.whole(memory).map(Cow::into_owned) else { return Ok(false) };
        if !change(&mut words) {
            return Ok(false);
        }
        self.view.store_tensor(memory, &self.operand.element, &words).map(|()| true)
    }

    /// Hands an output tensor to its result.
    pub fn close(self, frame: &mut Frame) -> Result<()> {
        match (&self.operand.result, self.elements) {
            (Some(result), Elements::Output(mut words)) => {
                words.settle();
                result.set(frame, Tensor { shape: self.view.shape(), words })
            }
            _ => Ok(()),
        }
    }
}
