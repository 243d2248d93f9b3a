//! Barriers at which arriving and waiting are separate steps: PTX's `mbarrier` objects and its numbered barriers.
//!
//! Each keeps its state in a word of memory, so the rules for atomic operations order the threads that use it.

use referee_ir::Operation;

use super::mma::{self, Locate, pointer};
use crate::decode::Decoder;
use crate::exec::{Frame, Instr, Owner, Scope, Slot, WARP_SIZE};
use crate::fault::OrMalformed;
use crate::memory::{Ordering, check_alignment};
use crate::table::{OpDef, op};
use crate::word::mask;
use crate::{Machine, Result, Undefined, View, Word};

const INIT: &str = "Makes a barrier whose phases each end after this many arrivals.";
const INVAL: &str = "Ends the life of a barrier.";
const ARRIVE: &str = "Counts an arrival, and gives a token of the present phase.";
const NO_COMPLETE: &str = "Counts several arrivals, and gives a token of the present phase.";
const EXPECT: &str = "Counts an arrival, and makes the phase wait for this many more bytes of copies.";
const TEST: &str = "Tells whether the phase of the token, or of this parity, has ended.";
const WAIT: &str = "Waits until the phase of this parity has ended.";
const BAD_COUNT: &str = "If the barrier is not initialised, or one of its counts leaves its range.";
const COMPLETES: &str = "If the barrier is not initialised, or the arrivals end the phase.";
const NEVER: &str = "If the wait never ends.";

#[rustfmt::skip]
pub static OPS: &[OpDef] = &[
    op("nvgpu.mbarrier.create", "Gives a group of barriers that the block shares, not yet initialised.", create),
    op("nvgpu.mbarrier.get", "Gives the address of a barrier as a number.", address_of),
    op("nvgpu.mbarrier.init", INIT, |d, op| of_group(d, op, Action::Init, 2, Some(1))).undefined(BAD_COUNT),
    op("nvgpu.mbarrier.arrive", ARRIVE, |d, op| of_group(d, op, Action::Arrive, 1, None)).undefined(BAD_COUNT),
    op("nvgpu.mbarrier.arrive.nocomplete", NO_COMPLETE, |d, op| of_group(d, op, Action::ArriveEarly, 1, Some(2))).undefined(COMPLETES),
    op("nvgpu.mbarrier.arrive.expect_tx", EXPECT, |d, op| of_group(d, op, Action::ExpectAndArrive, 2, Some(1))).undefined(BAD_COUNT),
    op("nvgpu.mbarrier.test.wait", TEST, |d, op| of_group(d, op, Action::TestToken, 2, Some(1))),
    op("nvgpu.mbarrier.try_wait.parity", WAIT, |d, op| of_group(d, op, Action::WaitParity, 3, Some(1))).undefined(NEVER),
    op("nvvm.mbarrier.init", INIT, |d, op| at_pointer(d, op, Action::Init)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.inval", INVAL, |d, op| at_pointer(d, op, Action::Invalidate)),
    op("nvvm.mbarrier.arrive", ARRIVE, |d, op| at_pointer(d, op, Action::Arrive)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.arrive.nocomplete", NO_COMPLETE, |d, op| at_pointer(d, op, Action::ArriveEarly)).undefined(COMPLETES),
    op("nvvm.mbarrier.arrive.expect_tx", EXPECT, |d, op| at_pointer(d, op, Action::ExpectAndArrive)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.expect_tx", "Makes the phase wait for this many more bytes of copies.", |d, op| at_pointer(d, op, Action::Expect)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.complete_tx", "Counts this many bytes as copied.", |d, op| at_pointer(d, op, Action::Complete)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.test.wait", TEST, test),
    op("nvvm.mbarrier.try_wait", TEST, test),
    op("nvvm.mbarrier.try_wait.parity", WAIT, |d, op| at_pointer(d, op, Action::WaitParity)).undefined(NEVER),
    // Up to MLIR 21, a pointer into shared memory has operations of its own.
    op("nvvm.mbarrier.init.shared", INIT, |d, op| at_pointer(d, op, Action::Init)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.inval.shared", INVAL, |d, op| at_pointer(d, op, Action::Invalidate)),
    op("nvvm.mbarrier.arrive.shared", ARRIVE, |d, op| at_pointer(d, op, Action::Arrive)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.arrive.nocomplete.shared", NO_COMPLETE, |d, op| at_pointer(d, op, Action::ArriveEarly)).undefined(COMPLETES),
    op("nvvm.mbarrier.arrive.expect_tx.shared", EXPECT, |d, op| at_pointer(d, op, Action::ExpectAndArrive)).undefined(BAD_COUNT),
    op("nvvm.mbarrier.test.wait.shared", TEST, test),
    op("nvvm.mbarrier.try_wait.parity.shared", WAIT, |d, op| at_pointer(d, op, Action::WaitParity)).undefined(NEVER),
    op("nvvm.barrier.arrive", "Counts an arrival at a numbered barrier that waits for this many threads.", arrive).undefined(BAD_NUMBER),
];

const BAD_NUMBER: &str = "Unless the number is below 16, and the threads are whole warps.";
const NUMBERED_BARRIERS: u64 = 16;
const COUNT_BITS: u32 = 20;
const LARGEST_COUNT: i64 = (1 << COUNT_BITS) - 1;

/// What is done to an `mbarrier`. Each but `Invalidate` takes one number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Init,
    Invalidate,
    Arrive,
    /// Arrives without ending the phase.
    ArriveEarly,
    Expect,
    ExpectAndArrive,
    Complete,
    TestToken,
    TestParity,
    WaitParity,
}

/// PTX does not say how these lie in the barrier's 64 bits.
#[derive(Clone, Copy)]
struct State {
    pending: i64,
    expected: i64,
    bytes: i64,
    is_odd: bool,
}

impl State {
    fn of(bits: u64) -> State {
        let field = |at: u32| (bits >> (at * COUNT_BITS) & mask(COUNT_BITS)) as i64;
        let bytes = Word::new(bits >> (2 * COUNT_BITS)).signed(COUNT_BITS + 1);
        State { pending: field(0), expected: field(1), bytes, is_odd: bits >> 63 == 1 }
    }

    fn bits(self) -> u64 {
        let bytes = self.bytes as u64 & mask(COUNT_BITS + 1);
        ((bytes << COUNT_BITS | self.expected as u64) << COUNT_BITS | self.pending as u64)
            | u64::from(self.is_odd) << 63
    }

    /// After `arrivals` more, and with `bytes` more to wait for.
    fn after(self, arrivals: i64, bytes: i64) -> Result<State> {
        let (pending, bytes) = (self.pending - arrivals, self.bytes + bytes);
        if pending < 0 || self.expected == 0 || bytes.abs() > LARGEST_COUNT {
            return Err(Undefined::Rule("a count of a barrier leaves its range").into());
        }
        let ends = pending == 0 && bytes == 0;
        Ok(State { pending: if ends { self.expected } else { pending }, bytes, is_odd: self.is_odd != ends, ..self })
    }
}

fn load(machine: &mut Machine, address: u64) -> Result<Word> {
    check_alignment(address, 8)?;
    machine.memory.atomically(Ordering::BOTH, |memory| memory.load_word(address, 64))
}

fn store(machine: &mut Machine, address: u64, word: Word) -> Result<()> {
    check_alignment(address, 8)?;
    machine.note_arrival();
    machine.memory.atomically(Ordering::BOTH, |memory| memory.store_word(address, 64, word))
}

fn state(machine: &mut Machine, address: u64) -> Result<State> {
    load(machine, address)?.require("the barrier").map(State::of)
}

fn within(what: &'static str, number: u64, range: std::ops::RangeInclusive<i64>, rule: &'static str) -> Result<i64> {
    let value = number as i64;
    if range.contains(&value) { Ok(value) } else { Err(Undefined::Invalid { what, value, rule }.into()) }
}

/// Does `action` once, and gives its token or the outcome of its test.
pub fn act(machine: &mut Machine, address: u64, action: Action, number: u64) -> Result<u64> {
    let count = || within("the count", number, 1..=LARGEST_COUNT, "from 1 to 2^20 - 1");
    let bytes = || within("the number of bytes", number, 0..=LARGEST_COUNT, "below 2^20");
    let (arrivals, bytes) = match action {
        Action::Init => {
            let state = State { pending: count()?, expected: count()?, bytes: 0, is_odd: false };
            // Kernels often let every thread do this at once. Here the first may have arrived already.
            if machine.initialises_late(address) && State::of(load(machine, address)?.bits).expected == state.expected {
                return Ok(0);
            }
            return store(machine, address, Word::new(state.bits())).map(|()| 0);
        }
        Action::Invalidate => return store(machine, address, Word::UNDEFINED).map(|()| 0),
        Action::TestToken | Action::TestParity | Action::WaitParity => {
            let is_odd = match action {
                Action::TestToken => State::of(number).is_odd,
                _ => within("the parity", number, 0..=1, "0 or 1")? == 1,
            };
            // Reading the barrier orders this thread after those that started the copies.
            load(machine, address)?;
            if let landed @ 1.. = machine.land_tiles(address)? {
                act(machine, address, Action::Complete, landed)?;
            }
            return Ok((state(machine, address)?.is_odd != is_odd).into());
        }
        Action::Arrive | Action::ArriveEarly => (count()?, 0),
        Action::Expect => (0, bytes()?),
        Action::ExpectAndArrive => (1, bytes()?),
        Action::Complete => (0, -bytes()?),
    };
    let old = state(machine, address)?;
    let new = old.after(arrivals, bytes)?;
    if action == Action::ArriveEarly && new.is_odd != old.is_odd {
        return Err(Undefined::Rule("an arrival that must not end a phase ends it").into());
    }
    store(machine, address, Word::new(new.bits())).map(|()| old.bits())
}

impl Decoder<'_> {
    /// What `inside` emits runs only if the `i1` in `predicate`, if there is one, is `when`.
    pub fn guarded(
        &mut self,
        predicate: Option<Slot>,
        when: bool,
        inside: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(predicate) = predicate else { return inside(self) };
        let end = self.label();
        self.branch(predicate, !when, end);
        inside(self)?;
        self.mark(end);
        Ok(())
    }

    /// Repeats what `test` emits until that sets `done`. Other threads run in between.
    fn wait_until(&mut self, done: Slot, test: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let start = self.label();
        self.mark(start);
        test(self)?;
        self.guarded(Some(done), false, |d| {
            d.collective(Scope::Retry, |_, _| Ok(())).map(|()| d.push(Instr::Jump(start)))
        })
    }
}

/// Emits `action` alone, with its outcome in `out`.
pub fn once(d: &mut Decoder, barrier: Locate, action: Action, number: Slot, out: Slot) -> Result<()> {
    d.emit(move |machine, frame| {
        let number = frame.word(number).require("an operand of the barrier")?;
        act(machine, barrier(frame)?, action, number).map(|outcome| frame.set_word(out, Word::new(outcome)))
    })
}

/// Emits `action`, with the waiting that belongs to it.
pub fn emit(d: &mut Decoder, barrier: Locate, action: Action, number: Slot, out: Slot) -> Result<()> {
    match action {
        Action::WaitParity => d.wait_until(out, |d| once(d, barrier, action, number, out)),
        Action::TestToken | Action::TestParity => {
            once(d, barrier, action, number, out)?;
            d.guarded(Some(out), false, |d| d.collective(Scope::Yield, |_, _| Ok(())))
        }
        _ => once(d, barrier, action, number, out),
    }
}

/// A last operand that is an `i1`, and not the number, is a predicate.
fn decode(d: &mut Decoder, op: &Operation, barrier: Locate, action: Action, number: Option<usize>) -> Result<()> {
    let last = op.operands.len() - 1;
    let is_predicate = Some(last) != number && d.operand_type(op, last)?.bit_width() == Some(1);
    let predicate = is_predicate.then(|| d.word_operand(op, last)).transpose()?;
    let number = match number {
        Some(index) => d.word_operand(op, index)?,
        None => d.index_constant(1)?,
    };
    let out = if op.results.is_empty() { d.temporary(1)? } else { d.result(op, 0)?.part(0, 1)? };
    d.guarded(predicate, true, |d| emit(d, barrier, action, number, out))
}

fn at_pointer(d: &mut Decoder, op: &Operation, action: Action) -> Result<()> {
    decode(d, op, pointer(d.word_operand(op, 0)?), action, (op.operands.len() > 1).then_some(1))
}

fn test(d: &mut Decoder, op: &Operation) -> Result<()> {
    let is_token = d.operand_type(op, 1)?.bit_width() == Some(64);
    at_pointer(d, op, if is_token { Action::TestToken } else { Action::TestParity })
}

/// Operand `index` picks the barrier from the group in operand 0.
fn of_group(d: &mut Decoder, op: &Operation, action: Action, index: usize, number: Option<usize>) -> Result<()> {
    decode(d, op, mma::element(d, d.operand_value(op, 0)?, &[d.operand_value(op, index)?])?, action, number)
}

fn create(d: &mut Decoder, op: &Operation) -> Result<()> {
    let group = referee_ir::dialects::gpu::held_as(d.result_type(op, 0)?);
    let (count, out) = (group.and_then(|it| it.element_count()).or_malformed("a group of barriers")?, d.result(op, 0)?);
    let owner = Owner::Value(op.results[0]);
    d.emit(move |machine, frame| {
        let address = machine.block_storage(owner, (count as u64).saturating_mul(8), 8)?;
        frame.set_words(out, View::contiguous(address, &[count as i64]).words());
        Ok(())
    })
}

fn address_of(d: &mut Decoder, op: &Operation) -> Result<()> {
    let barrier = mma::element(d, d.operand_value(op, 0)?, &[d.operand_value(op, 1)?])?;
    let (width, out) = (d.int_width(d.result_value(op, 0)?)?.min(64), d.result(op, 0)?);
    d.emit(move |_, frame| barrier(frame).map(|address| frame.set_word(out, Word::new(address).truncated(width))))
}

/// The word of numbered barrier `id`: how often it has let threads go, above how many have arrived since.
fn numbered_state(machine: &mut Machine, frame: &Frame, id: Slot) -> Result<(u64, u64)> {
    let id = frame.word(id).require("the barrier's number")?;
    within("the barrier's number", id, 0..=NUMBERED_BARRIERS as i64 - 1, "below 16")?;
    let address = machine.block_storage(Owner::Barrier(id), 8, 8)?;
    Ok((address, load(machine, address)?.bits))
}

/// Emits an arrival at barrier `id`, which is for `threads` or else the whole block, and perhaps the wait for the rest.
pub fn numbered(d: &mut Decoder, id: Option<Slot>, threads: Option<Slot>, waits: bool) -> Result<()> {
    let (id, round, done) = (id.map_or_else(|| d.index_constant(0), Ok)?, d.temporary(1)?, d.temporary(1)?);
    d.emit(move |machine, frame| {
        let thread = *machine.thread()?;
        let block = thread.launch.block_threads();
        let whole = block.next_multiple_of(WARP_SIZE as u64);
        let wanted = threads.map_or(Ok(whole), |slot| frame.word(slot).require("the number of threads"))?;
        if wanted == 0 || !wanted.is_multiple_of(WARP_SIZE as u64) {
            let (what, rule) = ("the number of threads", "a positive multiple of 32");
            return Err(Undefined::Invalid { what, value: wanted as i64, rule }.into());
        }
        // A partial warp counts as a whole one.
        let weight = if thread.index as u64 + 1 == block { 1 + whole - block } else { 1 };
        let (address, old) = numbered_state(machine, frame, id)?;
        let is_complete = (old & mask(32)) + weight >= wanted;
        frame.set_word(round, Word::new(old >> 32));
        store(machine, address, Word::new(if is_complete { (old | mask(32)).wrapping_add(1) } else { old + weight }))
    })?;
    if !waits {
        return Ok(());
    }
    d.wait_until(done, |d| {
        d.emit(move |machine, frame| {
            let (_, now) = numbered_state(machine, frame, id)?;
            frame.set_word(done, Word::new((now >> 32 != frame.word(round).bits).into()));
            Ok(())
        })
    })
}

fn arrive(d: &mut Decoder, op: &Operation) -> Result<()> {
    let mut operands = d.word_slots(&op.operands)?;
    let threads = operands.pop().or_malformed("a number of threads")?;
    numbered(d, operands.pop(), Some(threads), false)
}
