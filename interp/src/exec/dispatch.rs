//! The inner loop.

use referee_ir::OpId;

use super::{Address, Call, Code, Collective, Counter, Element, Frame, Instr, Machine, Operands, Place};
use crate::dialects::affine::eval::affine_step;
use crate::fault::{check_index, check_positive};
use crate::memory::{check_alignment, same_zone};
use crate::scalar::{FloatOp, IntFlags, IntFn, IntOp, select};
use crate::view::element_address;
use crate::{Assumption, Memory, Result, Word};

/// Why the inner loop handed control back.
pub(super) enum Exit<'c> {
    Call(&'c Call),
    Return(&'c [Place]),
    Wait(&'c Collective),
    End,
}

#[inline(always)]
fn integer(
    function: IntFn,
    words: &mut [Word],
    Operands { a, b, out }: Operands,
    op: impl FnOnce() -> OpId,
) -> Result<()> {
    let (a, b) = (words[a as usize], words[b as usize]);
    if a.unknown | b.unknown == 0
        && let Ok(Some(bits)) = function.on_numbers::<i128>(a.bits.into(), b.bits.into(), 0)
    {
        words[out as usize] = Word::new(bits as u64);
        return Ok(());
    }
    any_integer(function.op, function.width, function.flags, a, b, op()).map(|word| words[out as usize] = word)
}

/// Takes the function in parts: passed whole it would live in memory, and the fast path would not fold.
#[cold]
#[inline(never)]
fn any_integer(int_op: IntOp, width: u32, flags: IntFlags, a: Word, b: Word, op: OpId) -> Result<Word> {
    IntFn { op: int_op, width, flags }.on_any_words(a, b, Word::ZERO).map(|word| word.made_by(op))
}

impl Element {
    #[inline(always)]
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
    #[inline(always)]
    fn compute(&self, words: &[Word], memory: &Memory) -> Word {
        let base = words[self.base as usize];
        let (mut offset, mut unknown) = (i128::from(self.offset), base.unknown);
        for &(index, width, scale) in &self.terms {
            let index = words[index as usize];
            offset += i128::from(index.signed(width)) * i128::from(scale);
            unknown |= index.unknown;
        }
        if unknown != 0 {
            return Word::taint(self.terms.iter().map(|term| words[term.0 as usize]).chain([base])).unwrap_or(base);
        }
        let address = base.bits.wrapping_add(offset as u64);
        let stays_inside = || {
            let allocation = memory.allocation(base.bits);
            allocation.is_some_and(|it| {
                base.bits.wrapping_sub(it.base) <= it.size && address.wrapping_sub(it.base) <= it.size
            })
        };
        let is_poison = (self.flags.contains(IntFlags::NO_SIGNED_WRAP) && offset != (offset as i64).into())
            || (self.flags.contains(IntFlags::NO_UNSIGNED_WRAP) && offset < 0)
            || (self.in_bounds && offset != 0 && !stays_inside())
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
    pub(super) fn dispatch<'c>(&mut self, code: &'c Code, next: &mut usize, frame: &mut Frame) -> Result<Exit<'c>> {
        let (instructions, mut pc) = (&code.instructions[..], *next);
        let mut words = &mut frame.words[..];
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(fault) => break Err(fault.into()),
                }
            };
        }
        macro_rules! integer {
            ($op:expr, $operands:expr, $width:expr, $flags:expr) => {
                attempt!(integer(IntFn { op: $op, width: $width, flags: $flags }, words, $operands, || code.ops[pc - 1]))
            };
        }
        macro_rules! float {
            ($op:expr, $method:ident, $operands:expr) => {
                words[$operands.out as usize] = $op.$method(words[$operands.a as usize], words[$operands.b as usize])
            };
        }
        // Only a jump backwards costs steps: as many as the instructions that it will run again.
        macro_rules! jump {
            ($target:expr) => {{
                let target = $target.0 as usize;
                if target < pc {
                    attempt!(self.spend((pc - target) as u64));
                }
                pc = target;
            }};
        }
        const PLAIN: IntFlags = IntFlags::empty();
        let exit = loop {
            let instruction = &instructions[pc];
            pc += 1;
            match *instruction {
                Instr::Copy { from, to } => words[to as usize] = words[from as usize],
                Instr::CopyRun { from, to } => words.copy_within(from.range(), to.start as usize),
                Instr::Add(operands, width) => integer!(IntOp::Add, operands, width, PLAIN),
                Instr::Sub(operands, width) => integer!(IntOp::Sub, operands, width, PLAIN),
                Instr::Mul(operands, width) => integer!(IntOp::Mul, operands, width, PLAIN),
                Instr::And(operands, width) => integer!(IntOp::And, operands, width, PLAIN),
                Instr::Or(operands, width) => integer!(IntOp::Or, operands, width, PLAIN),
                Instr::Xor(operands, width) => integer!(IntOp::Xor, operands, width, PLAIN),
                Instr::Shl(operands, width) => integer!(IntOp::Shl, operands, width, PLAIN),
                Instr::ShrS(operands, width) => integer!(IntOp::ShrS, operands, width, PLAIN),
                Instr::ShrU(operands, width) => integer!(IntOp::ShrU, operands, width, PLAIN),
                Instr::DivS(operands, width) => integer!(IntOp::DivS, operands, width, PLAIN),
                Instr::DivU(operands, width) => integer!(IntOp::DivU, operands, width, PLAIN),
                Instr::RemS(operands, width) => integer!(IntOp::RemS, operands, width, PLAIN),
                Instr::RemU(operands, width) => integer!(IntOp::RemU, operands, width, PLAIN),
                Instr::Affine(Operands { a, b, out }, width, operator) => {
                    let (a, b) = (words[a as usize], words[b as usize]);
                    words[out as usize] = match a.unknown | b.unknown {
                        0 => Word::index(attempt!(affine_step(operator, a.bits as i64, b.bits as i64, width))),
                        _ => Word::taint([a, b]).unwrap_or(a),
                    };
                }
                Instr::CheckedAdd(operands, width, flags) => integer!(IntOp::Add, operands, width, flags),
                Instr::CheckedMul(operands, width, flags) => integer!(IntOp::Mul, operands, width, flags),
                Instr::Compare(operands, width, predicate) => {
                    integer!(IntOp::Compare(predicate), operands, width, PLAIN)
                }
                Instr::Truncate { from, out, to } => {
                    let word = words[from as usize];
                    words[out as usize] =
                        if word.is_defined() { Word::new(word.bits).truncated(to) } else { word.truncated(to) };
                }
                Instr::Int(Operands { a, b, out }, ref function) => {
                    let word = attempt!(function.on_any_words(words[a as usize], words[b as usize], Word::ZERO));
                    words[out as usize] = word.made_by(code.ops[pc - 1]);
                }
                Instr::AddF32(operands) => float!(FloatOp::Add, on_f32_words, operands),
                Instr::MulF32(operands) => float!(FloatOp::Mul, on_f32_words, operands),
                Instr::F32(operands, op) => float!(op, on_f32_words, operands),
                Instr::F64(operands, op) => float!(op, on_f64_words, operands),
                Instr::Select { condition, operands: Operands { a, b, out } } => {
                    words[out as usize] = select(words[condition as usize], words[a as usize], words[b as usize]);
                }
                Instr::Load { operands, width, align } => {
                    let address = attempt!(words[operands.a as usize].require("the address"));
                    self.memory.at = Some(code.ops[pc - 1]);
                    let word = attempt!(self.memory.load_word(address, width));
                    attempt!(check_alignment(address, align.into()));
                    words[operands.out as usize] = word;
                }
                Instr::Store { operands, width, align } => {
                    let address = attempt!(words[operands.a as usize].require("the address"));
                    self.memory.at = Some(code.ops[pc - 1]);
                    attempt!(self.memory.store_word(address, width, words[operands.b as usize]));
                    attempt!(check_alignment(address, align.into()));
                }
                Instr::Address(ref address) => {
                    let word = address.compute(words, &self.memory);
                    words[address.out as usize] = if word.is_defined() { word } else { word.made_by(code.ops[pc - 1]) };
                }
                Instr::LoadElement(ref element) => {
                    let address = attempt!(element.address(words, &self.memory));
                    self.memory.at = Some(code.ops[pc - 1]);
                    words[element.value as usize] = attempt!(self.memory.load_word(address, element.width));
                }
                Instr::StoreElement(ref element) => {
                    let address = attempt!(element.address(words, &self.memory));
                    self.memory.at = Some(code.ops[pc - 1]);
                    attempt!(self.memory.store_word(address, element.width, words[element.value as usize]));
                }
                Instr::Jump(target) => jump!(target),
                Instr::Branch { condition, when, target } => {
                    if (attempt!(words[condition as usize].require("the condition")) != 0) == when {
                        jump!(target);
                    }
                }
                Instr::Switch { value, ref cases } => {
                    let value = &words[value.range()];
                    attempt!(value.iter().try_for_each(|word| word.require("the selector").map(drop)));
                    if let Some((_, target)) = cases.iter().find(|(case, _)| **case == *value) {
                        jump!(target);
                    }
                }
                Instr::EnterLoop(ref counter, end) => {
                    if attempt!(self.enter_loop(counter, words)) == 0 {
                        pc = end.0 as usize;
                    }
                }
                Instr::NextTrip { variable, step, trips, width, body } => {
                    let trips = &mut words[trips as usize].bits;
                    *trips -= 1;
                    if *trips != 0 {
                        let step = words[step as usize].bits;
                        let variable = &mut words[variable as usize].bits;
                        *variable = variable.wrapping_add(step) & crate::word::mask(width);
                        attempt!(self.spend((pc - body.0 as usize) as u64));
                        pc = body.0 as usize;
                    }
                }
                Instr::Closure(ref run) => {
                    self.memory.at = Some(code.ops[pc - 1]);
                    attempt!(run(self, frame));
                    words = &mut frame.words[..];
                }
                Instr::Call(ref call) => break Ok(Exit::Call(call)),
                Instr::Return(ref results) => break Ok(Exit::Return(results)),
                Instr::Wait(ref collective) => break Ok(Exit::Wait(collective)),
                Instr::End => break Ok(Exit::End),
                Instr::Fail(ref fault) => break Err(fault.clone()),
            }
        };
        *next = pc;
        exit
    }
}
