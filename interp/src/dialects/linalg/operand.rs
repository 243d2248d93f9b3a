//! A tensor or buffer of a structured operation, and the element that each point of the loops touches.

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
use crate::memory::{check_alignment, same_zone};
use crate::view::element_address;
use crate::{Indices, Layout, Machine, Memory, Result, Tensor, View, Word, for_each_index};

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
    Output(Vec<Word>),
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
        let mut position = Linear { constant: view.offset, factors: smallvec![0; self.map.dimensions] };
        for (index, &stride) in self.linear.iter().flatten().zip(&view.strides) {
            let add = |sum: &mut i64, term: i64| *sum = sum.wrapping_add(term.wrapping_mul(stride));
            add(&mut position.constant, index.constant);
            position.factors.iter_mut().zip(&index.factors).for_each(|(sum, &factor)| add(sum, factor));
        }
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
        matches!((&self.elements, &other.elements), (Elements::Buffer, Elements::Buffer))
            && self.operand.yielded.or(other.operand.yielded).is_some()
            && same_zone(self.view.aligned, other.view.aligned)
            && !is_in_step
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
    pub fn element_at(&self, point: &[i64]) -> Result<i64> {
        let add = |sum: i64, (index, factor): (i64, &i64)| sum.wrapping_add(index.wrapping_mul(*factor));
        if self.operand.is_linear() {
            return Ok(point.iter().copied().zip(&self.position.factors).fold(self.position.constant, add));
        }
        self.operand.map.results.iter().enumerate().try_fold(self.view.offset, |sum, (axis, expr)| {
            let index = evaluate(expr, point.len(), 64, &|position| point[position])?;
            check_index(axis, index, self.view.sizes[axis]).map(|()| add(sum, (index, &self.view.strides[axis])))
        })
    }

    /// Fills `out` with the elements from number `first` on, `step` apart.
    #[inline]
    pub fn read(&self, memory: &mut Memory, first: i64, step: i64, out: &mut [Word]) -> Result<()> {
        let element = &self.operand.element;
        let numbers = (0..).map(|lane: i64| first.wrapping_add(lane.wrapping_mul(step)));
        let words = match &self.elements {
            Elements::Input(tensor) => &tensor.words,
            Elements::Output(words) => words,
            Elements::Buffer => {
                return out.chunks_mut(element.words).zip(numbers).try_for_each(|(out, number)| {
                    memory.load(element_address(self.view.aligned, number, element.size)?, element, out)
                });
            }
        };
        match (step, &mut *out) {
            (_, [only]) => *only = words[first as usize],
            _ if step == 1 || element.words > 1 => {
                out.copy_from_slice(&words[first as usize * element.words..][..out.len()])
            }
            (0, _) => out.fill(words[first as usize]),
            _ => out.iter_mut().zip(numbers).for_each(|(out, number)| *out = words[number as usize]),
        }
        Ok(())
    }

    /// The reverse of [`Self::read`]. For both, elements of several words come one at a time.
    #[inline]
    pub fn write(&mut self, memory: &mut Memory, first: i64, step: i64, new: &[Word]) -> Result<()> {
        let element = &self.operand.element;
        let numbers = (0..).map(|lane: i64| first.wrapping_add(lane.wrapping_mul(step)));
        let Elements::Output(words) = &mut self.elements else {
            return new.chunks(element.words).zip(numbers).try_for_each(|(new, number)| {
                memory.store(element_address(self.view.aligned, number, element.size)?, element, new)
            });
        };
        if new.len() > 1 && (step == 1 || element.words > 1) {
            words[first as usize * element.words..][..new.len()].copy_from_slice(new);
        } else {
            new.iter().zip(numbers).for_each(|(&new, number)| words[number as usize] = new);
        }
        Ok(())
    }

    /// Hands an output tensor to its result.
    pub fn close(self, frame: &mut Frame) -> Result<()> {
        match (&self.operand.result, self.elements) {
            (Some(result), Elements::Output(words)) => result.set(frame, Tensor { shape: self.view.shape(), words }),
            _ => Ok(()),
        }
    }
}
