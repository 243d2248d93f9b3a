//! The meaning of each instruction, and the loop that runs them.

use super::{Address, Call, Code, Collective, Counter, Element, Frame, Instr, Label, Machine, Operands, Place};
use crate::dialects::affine::eval::affine_step;
use crate::fault::{OrMalformed, check_index, check_positive};
use crate::memory::{check_alignment, same_zone};
use crate::scalar::{IntFlags, select};
use crate::view::element_address;
use crate::{Assumption, Memory, Result, Word};

/// Why the inner loop handed control back.
pub(super) enum Exit<'c> {
    Call(&'c Call),
    Return(&'c [Place]),
    Wait(&'c Collective),
    End,
}

impl Element {
    fn address(&self, words: &[Word], memory: &Memory) -> Result<u64> {
        let rank = self.indices.len();
        let descriptor = &words[self.memref as usize..][..3 + 2 * rank];
        let (sizes, strides) = descriptor[3..].split_at(rank);
        let (aligned, mut element) =
            (descriptor[1].require("the memref")?, descriptor[2].require("the memref")? as i64);
        for (axis, ((&index, size), stride)) in self.indices.iter().zip(sizes).zip(strides).enumerate() {
            let index = words[index as usize].require("an index")? as i64;
            check_index(axis, index, size.require("the memref")? as i64)
                .map_err(|fault| memory.locate(fault, aligned))?;
            element = element.wrapping_add(index.wrapping_mul(stride.require("the memref")? as i64));
        }
        let address = element_address(aligned, element, self.size)?;
        check_alignment(address, self.size).map(|()| address)
    }
}

impl Address {
    fn compute(&self, words: &[Word], memory: &Memory) -> Word {
        let (base, index) = (words[self.base as usize], |&(index, ..): &(u32, _, _)| words[index as usize]);
        if let Some(taint) = Word::taint(self.terms.iter().map(index).chain([base])) {
            return taint;
        }
        let terms = self.terms.iter().map(|term| i128::from(index(term).signed(term.1)) * i128::from(term.2));
        let offset = terms.fold(self.offset.into(), i128::saturating_add);
        let address = base.bits.wrapping_add(offset as u64);
        let is_poison = (self.flags.contains(IntFlags::NO_SIGNED_WRAP) && offset != (offset as i64).into())
            || (self.flags.contains(IntFlags::NO_UNSIGNED_WRAP) && offset < 0)
            || (self.in_bounds && offset != 0 && !memory.holds_both(base.bits, address))
            // So far from its allocation, a pointer would pass for one into another.
            || (!same_zone(address, base.bits) && !same_zone(base.bits, 0));
        if is_poison { Word::POISON } else { Word::new(address) }
    }
}

impl Machine<'_> {
    /// Sets the variable of a loop and returns its trip count.
    fn enter_loop(&mut self, counter: &Counter, words: &mut [Word]) -> Result<u64> {
        let read = |slot: super::Slot, role| {
            let word = words[slot.start as usize];
            word.require(role)
                .map(|bits| if counter.unsigned { i128::from(bits) } else { word.signed(counter.width).into() })
        };
        let (lower, upper, step) = (
            read(counter.lower, "a loop bound")?,
            read(counter.upper, "a loop bound")?,
            read(counter.step, "a loop step")?,
        );
        check_positive("the step of a loop", step.min(i64::MAX.into()) as i64)?;
        let distance = (upper - lower).max(0) as u64;
        let trips = if step == 1 { distance } else { distance.div_ceil(step as u64) };
        if lower + i128::from(trips) * step >= 1 << (counter.width - u32::from(!counter.unsigned)) {
            self.broken_assumption = Some(Assumption::CounterOverflow);
        }
        if self.limits.foresee && counter.width == 64 && lower.abs().max(upper.abs()).max(step) > 1 << 40 {
            self.broken_assumption.get_or_insert(Assumption::HugeLoopBound);
        }
        if self.limits.foresee && trips > self.steps_left {
            self.spend(trips)?;
        }
        words[counter.variable.start as usize] = words[counter.lower.start as usize];
        words[counter.trips.start as usize] = Word::new(trips);
        Ok(trips)
    }

    /// Runs from `*next` to the next call, return or end. On a fault, `*next` is just past the instruction at fault.
    #[inline(always)]
    pub(super) fn dispatch<'c>(&mut self, code: &'c Code, next: &mut usize, frame: &mut Frame) -> Result<Exit<'c>> {
        let mut at = *next as u32;
        loop {
            at = self.run_chains(code, at, &mut frame.words);
            *next = at as usize + 1;
            at = match &code.instructions[at as usize] {
                Instr::Call(call) => return Ok(Exit::Call(call)),
                Instr::Return(results) => return Ok(Exit::Return(results)),
                Instr::Wait(collective) => return Ok(Exit::Wait(collective)),
                Instr::End => return Ok(Exit::End),
                Instr::Closure(run) => {
                    self.memory.at = Some(code.ops[at as usize]);
                    run(self, frame).map(|()| at + 1)?
                }
                _ => match self.step(code, at, &mut frame.words)? {
                    Some(target) => self.spend(target.cost_from(at)).map(|()| target.0)?,
                    None => at + 1,
                },
            };
        }
    }

    /// Runs an instruction that its link could not, and says where it jumps.
    #[inline(never)]
    fn step(&mut self, code: &Code, at: u32, words: &mut [Word]) -> Result<Option<Label>> {
        let (instruction, op) = (&code.instructions[at as usize], code.ops[at as usize]);
        let word = |at: u32| words[at as usize];
        self.memory.at = Some(op);
        let (out, result) = match *instruction {
            Instr::Copy { from, to } => (to, word(from)),
            Instr::Basic(Operands { a, b, out, .. }, basic) => (out, basic.on_words(word(a), word(b))?.made_by(op)),
            Instr::Affine(Operands { a, b, out, .. }, width, operator) => match Word::taint([word(a), word(b)]) {
                Some(taint) => (out, taint),
                None => (out, Word::index(affine_step(operator, word(a).bits as i64, word(b).bits as i64, width)?)),
            },
            Instr::Scalar(ref scalar) => {
                (scalar.out, scalar.kernel.on_words(&mut self.latitude, scalar.operands.map(word))?.made_by(op))
            }
            Instr::Select { condition, operands: Operands { a, b, out, .. } } => {
                (out, select(word(condition), word(a), word(b)))
            }
            Instr::Address(ref address) => (address.out, address.compute(words, &self.memory).made_by(op)),
            Instr::Load(access) => {
                let address = word(access.pointer).require("the address")?;
                let loaded = self.memory.load_word(address, access.width)?;
                check_alignment(address, access.align.into()).map(|()| (access.value, loaded))?
            }
            Instr::Store(access) => {
                let address = word(access.pointer).require("the address")?;
                self.memory.store_word(address, access.width, word(access.value))?;
                return check_alignment(address, access.align.into()).map(|()| None);
            }
            Instr::LoadElement(ref element) => {
                (element.value, self.memory.load_word(element.address(words, &self.memory)?, element.width)?)
            }
            Instr::StoreElement(ref element) => {
                let address = element.address(words, &self.memory)?;
                return self.memory.store_word(address, element.width, word(element.value)).map(|()| None);
            }
            Instr::Branch { condition, when, target } => {
                return Ok(((word(condition).require("the condition")? != 0) == when).then_some(target));
            }
            Instr::Switch { value, ref cases } => {
                let value = &words[value.range()];
                value.iter().try_for_each(|word| word.require("the selector").map(drop))?;
                return Ok(cases.iter().find(|(case, _)| **case == *value).map(|&(_, target)| target));
            }
            Instr::EnterLoop(ref counter, end) => return Ok((self.enter_loop(counter, words)? == 0).then_some(end)),
            // Their links leave them only the failure to pay for the jump.
            Instr::Jump(target) | Instr::NextTrip { body: target, .. } => return Ok(Some(target)),
            Instr::Fail(ref fault) => return Err(fault.clone()),
            _ => return None.or_malformed("values that lie within the frame"),
        };
        words[out as usize] = result;
        Ok(None)
    }
}
