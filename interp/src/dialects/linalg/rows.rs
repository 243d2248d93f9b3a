//! Runs a body of plain scalar operations on a whole row of points at a time.
//!
//! A row lies along a loop in which each point has output elements of its own. Every element still gets its
//! updates in the order of the loops, so the result is that of running point by point.

use referee_ir::affine::AffineExpr;

use super::operand::{Cursor, Operand};
use super::structured::Structured;
use crate::decode::Application;
use crate::exec::{Body, Frame, Instr, Slot};
use crate::scalar::{Kernel, Latitude};
use crate::{Indices, Machine, Result, Shape, Word, for_each_index};

/// The most points that run together: few enough for all registers to stay in the cache.
const MOST_LANES: usize = 256;
/// A row of adjacent elements that has this many is preferred to a longer one.
const ENOUGH_LANES: usize = 16;

/// A kernel on registers. Its operands come before `out`.
pub struct Step {
    pub kernel: Kernel,
    pub operands: [usize; 3],
    pub out: usize,
}

/// A row of values for each register.
pub struct Registers {
    words: Vec<Word>,
    width: usize,
}

impl Registers {
    #[inline]
    pub fn row(&mut self, register: usize, lanes: usize) -> &mut [Word] {
        &mut self.words[register * self.width..][..lanes]
    }

    #[inline]
    pub fn apply(&mut self, step: &Step, latitude: &mut Latitude, lanes: usize) -> Result<()> {
        let (earlier, out) = self.words.split_at_mut(step.out * self.width);
        let operands = step.operands.map(|register| &earlier[register * self.width..][..lanes]);
        step.kernel.apply(latitude, operands, &mut out[..lanes])
    }
}

pub struct Rows {
    /// The slot that each register holds a row of.
    registers: Vec<Slot>,
    pub steps: Vec<Step>,
    /// Per operand, the registers of its argument and of its yielded value.
    pub operands: Vec<[Option<usize>; 2]>,
    pub variables: Vec<usize>,
    /// The loops that a row may lie along.
    axes: Vec<usize>,
}

impl Rows {
    /// `None` unless `applications` are all that `body` does, and every value is one word.
    pub fn new(
        operands: &[Operand],
        variables: &[(usize, Slot)],
        body: &Body,
        applications: Vec<Application>,
    ) -> Option<Rows> {
        let (_end, ops) = body.code.ops.split_last()?;
        let fails = body.code.instructions.iter().any(|instruction| matches!(instruction, Instr::Fail(_)));
        if fails || !applications.iter().map(|it| &it.op).eq(ops) || !operands.iter().all(Operand::is_linear) {
            return None;
        }
        let mut registers = Vec::new();
        let mut register = |slot: Slot| {
            registers.iter().position(|&known| known == slot).unwrap_or_else(|| {
                registers.push(slot);
                registers.len() - 1
            })
        };
        let step = |it: Application| {
            let operands = it.operands.map(|slot| register(if slot.len == 0 { it.operands[0] } else { slot }));
            Step { kernel: it.kernel, operands, out: register(it.out) }
        };
        let steps: Vec<_> = applications.into_iter().map(step).collect();
        let ends = operands.iter().map(|it| [it.argument, it.yielded].map(|slot| slot.map(&mut register))).collect();
        let variables = variables.iter().map(|&(_, slot)| register(slot)).collect();
        let is_own = |&axis: &usize| {
            operands.iter().all(|it| it.yielded.is_none() || it.map.results.contains(&AffineExpr::Dimension(axis)))
        };
        let axes = (0..operands.first()?.map.dimensions).filter(is_own).collect();
        let is_plain = registers.iter().all(|slot| slot.len == 1)
            && steps.iter().all(|step| step.operands.iter().all(|&operand| operand < step.out));
        is_plain.then_some(Rows { registers, steps, operands: ends, variables, axes })
    }

    /// The loop to run rows along; `None` if the points have to go one by one.
    pub fn axis(&self, cursors: &[Cursor], sizes: &[usize]) -> Option<usize> {
        if cursors.iter().any(|one| cursors.iter().any(|other| one.interferes_with(other))) {
            return None;
        }
        let outputs = || cursors.iter().filter(|cursor| cursor.operand.yielded.is_some());
        let moves = |&axis: &usize| sizes[axis] > 1 && outputs().all(|output| output.step(axis) != 0);
        let merit =
            |&axis: &usize| (sizes[axis] >= ENOUGH_LANES && outputs().all(|it| it.step(axis) == 1), sizes[axis]);
        self.axes.iter().copied().filter(moves).max_by_key(merit)
    }

    /// A register that nothing writes holds a value from outside the body.
    pub fn registers(&self, frame: &Frame, width: usize) -> Registers {
        let words = self.registers.iter().flat_map(|&slot| std::iter::repeat_n(frame.word(slot), width)).collect();
        Registers { words, width }
    }

    pub fn run(
        &self,
        op: &Structured,
        machine: &mut Machine,
        frame: &mut Frame,
        cursors: &mut [Cursor],
        sizes: &[usize],
        axis: usize,
    ) -> Result<()> {
        let width = sizes[axis].min(MOST_LANES);
        let mut registers = self.registers(frame, width);
        let (mut rows, mut point) = (Shape::from(sizes), Indices::from_elem(0, sizes.len()));
        rows[axis] = sizes[axis].div_ceil(width);
        for_each_index(&rows, |row| {
            point.copy_from_slice(row);
            point[axis] *= width as i64;
            let lanes = width.min(sizes[axis] - point[axis] as usize);
            for (cursor, [argument, _]) in cursors.iter().zip(&self.operands) {
                if let &Some(register) = argument {
                    let out = registers.row(register, lanes);
                    cursor.read(&mut machine.memory, cursor.run_from(&point, Some(axis), lanes)?, out)?;
                }
            }
            for (&(along, _), &register) in op.variables.iter().zip(&self.variables) {
                let values = (0..).map(|lane| Word::index(point[along] + if along == axis { lane } else { 0 }));
                registers.row(register, lanes).iter_mut().zip(values).for_each(|(word, value)| *word = value);
            }
            for step in &self.steps {
                if registers.apply(step, &mut machine.latitude, lanes).is_err() {
                    // Point by point, the fault names the scalar operation and its operands.
                    return (0..lanes)
                        .try_for_each(|_| op.run_point(machine, frame, cursors, &point).map(|()| point[axis] += 1));
                }
            }
            for (cursor, [_, yielded]) in cursors.iter_mut().zip(&self.operands) {
                if let &Some(register) = yielded {
                    let new = registers.row(register, lanes);
                    cursor.write(&mut machine.memory, cursor.run_from(&point, Some(axis), lanes)?, new)?;
                }
            }
            Ok(())
        })
    }
}
