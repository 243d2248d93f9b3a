//! The quick way through scalar code: a run of instructions as closures, each of which ends by calling the next.
//!
//! A link handles only the usual case, in which all is defined and in bounds and no race is watched for. On anything
//! else it changes nothing and hands its instruction to `Machine::step`, which knows the rest.

mod accesses;
mod arithmetic;

use std::sync::OnceLock;

use super::{Code, Instr, Label, Machine};
use crate::Word;
use crate::word::mask;

/// Where a build has no tail calls, each link takes a native frame.
const MOST_LINKS: usize = 64;
/// How far a chain follows a branch forwards. That repeats links, but spares the processor a second wrong guess.
const SIDE_LINKS: usize = 16;

/// The last argument is the latest result, which so stays in a register.
type Chain = Box<dyn Fn(&mut [Word], &mut Machine, u64) -> Next + Send + Sync>;

/// The chain that starts at an instruction, made on first use. There is none if it would stop at once.
#[derive(Default)]
pub(super) struct Entry(OnceLock<Option<Chain>>);

/// The instruction at which a chain ends, a bit for whether it needs `Machine::step`, and above those the cost of
/// the jump there. One number comes back in a register, and is compared at once.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Next(u64);

/// What follows a link. An indirect call costs more than the rest of most links, so jumps have none of their own.
enum Then {
    Link(Chain),
    End(Next),
    /// A branch on the latest result. If that is `when`, the chain goes on with `taken`, or else ends at `end`.
    Branch {
        when: u64,
        taken: Option<Chain>,
        end: Next,
        next: Chain,
    },
}

/// A link in the making.
struct Link {
    at: u32,
    /// The word that holds the latest result.
    latest: Option<u32>,
    then: Then,
}

impl Next {
    const NEEDS_STEP: u32 = 1 << 31;

    fn chain(at: u32) -> Next {
        Next(at.into())
    }

    fn step(at: u32) -> Next {
        Next((at | Next::NEEDS_STEP).into())
    }

    fn jump(from: u32, target: Label) -> Next {
        Next(target.cost_from(from) << 32 | u64::from(target.0))
    }
}

impl Then {
    #[inline(always)]
    fn run(&self, words: &mut [Word], machine: &mut Machine, latest: u64) -> Next {
        match self {
            Then::Link(next) => next(words, machine, latest),
            Then::Branch { when, next, .. } if latest != *when => next(words, machine, latest),
            Then::Branch { taken: Some(taken), .. } => taken(words, machine, latest),
            Then::End(end) | Then::Branch { end, .. } => *end,
        }
    }

    fn into_chain(self) -> Chain {
        match self {
            Then::Link(chain) => chain,
            then => Box::new(move |words, machine, latest| then.run(words, machine, latest)),
        }
    }
}

#[inline(always)]
fn defined(words: &[Word], at: u32) -> Option<u64> {
    words.get(at as usize).filter(|word| word.is_defined()).map(|word| word.bits)
}

/// Where a link finds an operand. Each kind gets code of its own.
trait Source: Copy + Send + Sync + 'static {
    fn get(self, words: &[Word], latest: u64) -> Option<u64>;
}

#[derive(Clone, Copy)]
struct InFrame(u32);
#[derive(Clone, Copy)]
struct Latest;
#[derive(Clone, Copy)]
struct Constant(u64);

impl Source for InFrame {
    #[inline(always)]
    fn get(self, words: &[Word], _: u64) -> Option<u64> {
        defined(words, self.0)
    }
}

impl Source for Latest {
    #[inline(always)]
    fn get(self, _: &[Word], latest: u64) -> Option<u64> {
        Some(latest)
    }
}

impl Source for Constant {
    #[inline(always)]
    fn get(self, _: &[Word], _: u64) -> Option<u64> {
        Some(self.0)
    }
}

/// Evaluates `$build` with `$source` as the best [`Source`] of `$word`.
macro_rules! with_source {
    ($link:expr, $source:ident = $word:expr, $build:expr) => {
        if $link.latest == Some($word) {
            let $source = $crate::exec::chain::Latest;
            $build
        } else {
            let $source = $crate::exec::chain::InFrame($word);
            $build
        }
    };
}
use with_source;

impl Link {
    /// A link that writes `value` to the word `out`.
    fn giving(
        self,
        out: u32,
        value: impl Fn(&mut [Word], &mut Machine, u64) -> Option<u64> + Send + Sync + 'static,
    ) -> Then {
        let Link { at, then, .. } = self;
        Then::Link(Box::new(move |words, machine, latest| {
            let Some(bits) = value(words, machine, latest) else { return Next::step(at) };
            let Some(word) = words.get_mut(out as usize) else { return Next::step(at) };
            *word = Word::new(bits);
            then.run(words, machine, bits)
        }))
    }

    /// A link that has no result.
    fn doing(self, effect: impl Fn(&mut [Word], &mut Machine, u64) -> Option<()> + Send + Sync + 'static) -> Then {
        let Link { at, then, .. } = self;
        Then::Link(Box::new(move |words, machine, latest| match effect(words, machine, latest) {
            Some(()) => then.run(words, machine, latest),
            None => Next::step(at),
        }))
    }

    /// Leaves the instruction to `Machine::step`.
    fn none(self) -> Then {
        Then::End(Next::step(self.at))
    }

    /// `taken` is what follows at `target`, if the chain goes on there.
    fn branch(self, condition: u32, when: bool, target: Label, taken: Option<Then>) -> Then {
        let taken = if let Some(Then::Link(taken)) = taken { Some(taken) } else { None };
        let (end, next) = (Next::jump(self.at, target), self.then.into_chain());
        let then = Then::Branch { when: when.into(), taken, end, next };
        if self.latest == Some(condition) {
            return then;
        }
        Link { then, ..self }.giving(condition, move |words, _, _| defined(words, condition))
    }

    fn next_trip(self, [variable, step, trips]: [u32; 3], width: u32, body: Label) -> Then {
        let (at, again, mask) = (self.at, Next::jump(self.at, body), mask(width));
        Then::Link(Box::new(move |words, _, _| {
            let [Some(step), Some(left)] = [step, trips].map(|at| words.get(at as usize).map(|word| word.bits)) else {
                return Next::step(at);
            };
            if left == 1 {
                return Next::chain(at + 1);
            }
            let Some(variable) = words.get_mut(variable as usize) else { return Next::step(at) };
            variable.bits = variable.bits.wrapping_add(step) & mask;
            words[trips as usize].bits = left - 1;
            again
        }))
    }

    fn build(self, instruction: &Instr) -> Then {
        match *instruction {
            Instr::Copy { from, to } => {
                with_source!(self, from = from, self.giving(to, move |words, _, latest| from.get(words, latest)))
            }
            Instr::CopyRun { from, to } => self.doing(move |words, _, _| {
                words.copy_within(from.range(), to.start as usize);
                Some(())
            }),
            Instr::Basic(operands, basic) => self.basic(operands, basic),
            Instr::Affine(operands, width, operator) => self.affine(operands, width, operator),
            Instr::Select { condition, operands } => self.select(condition, operands),
            Instr::Scalar(ref scalar) => self.scalar(scalar),
            Instr::Address(ref address) => self.address(address),
            Instr::Load(access) => self.load(access),
            Instr::Store(access) => self.store(access),
            Instr::LoadElement(ref element) => self.load_element(element),
            Instr::StoreElement(ref element) => self.store_element(element),
            Instr::Jump(target) if target.0 > self.at => self.then,
            Instr::Jump(target) => Then::End(Next::jump(self.at, target)),
            Instr::NextTrip { variable, step, trips, width, body } => {
                self.next_trip([variable, step, trips], width, body)
            }
            _ => self.none(),
        }
    }
}

/// Where a chain goes on after the instruction at `at`, if it does.
fn successor(instruction: &Instr, at: u32) -> Option<u32> {
    match *instruction {
        Instr::Jump(target) => Some(target.0).filter(|&target| target > at),
        Instr::CopyRun { .. } | Instr::Store(_) | Instr::StoreElement(_) | Instr::Branch { .. } => Some(at + 1),
        _ => instruction.output().map(|_| at + 1),
    }
}

fn chain_from(code: &Code, at: u32, latest: Option<u32>, room: usize, may_fork: bool) -> Then {
    let instructions = &code.instructions[at as usize..];
    let fused = accesses::IndexedAccess::starting(instructions);
    let (last, last_at) = if fused.is_some() { (&instructions[1], at + 1) } else { (&instructions[0], at) };
    let after = match *last {
        Instr::CopyRun { .. } => None,
        Instr::Branch { condition, .. } => Some(condition),
        _ => last.output().or(latest.filter(|_| fused.is_none())),
    };
    let then = match successor(last, last_at) {
        Some(next) if room > 0 => chain_from(code, next, after, room - 1, may_fork),
        next => Then::End(Next::chain(next.unwrap_or(at))),
    };
    let link = Link { at, latest, then };
    match (fused, last) {
        (Some(fused), _) => link.indexed(fused),
        (_, &Instr::Branch { condition, when, target }) => {
            let taken = (may_fork && target.0 > at).then(|| chain_from(code, target.0, after, SIDE_LINKS, false));
            link.branch(condition, when, target, taken)
        }
        _ => link.build(last),
    }
}

#[cold]
fn first_chain(code: &Code, at: u32) -> Option<Chain> {
    match chain_from(code, at, None, MOST_LINKS, true) {
        Then::End(end) if end == Next::step(at) => None,
        then => Some(then.into_chain()),
    }
}

impl Machine<'_> {
    /// Runs from instruction `at` to the first one that no link can run, and returns that.
    #[inline(always)]
    pub(super) fn run_chains(&mut self, code: &Code, mut at: u32, words: &mut [Word]) -> u32 {
        while let Some(chain) = code.entries[at as usize].0.get_or_init(|| first_chain(code, at)) {
            // Going round with the chain in hand lets the processor overlap the trips of a loop.
            let end = loop {
                let Next(end) = chain(words, self, 0);
                let (end, cost) = (end as u32, end >> 32);
                if !self.try_spend(cost) {
                    // The jump itself then meets the limit.
                    return end + cost as u32 - 1;
                }
                if end != at {
                    break end;
                }
            };
            if end & Next::NEEDS_STEP != 0 {
                return end & !Next::NEEDS_STEP;
            }
            at = end;
        }
        at
    }
}
