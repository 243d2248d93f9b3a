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

/// The last argument is the latest result, which so stays in a register.
type Chain = Box<dyn Fn(&mut [Word], &mut Machine, u64) -> Next + Send + Sync>;

/// The chain that starts at an instruction, made on first use. There is none if it would stop at once.
#[derive(Default)]
pub(super) struct Entry(OnceLock<Option<Chain>>);

/// The instruction at which a chain ends, with a bit for whether it needs `Machine::step`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Next(u32);

/// A link in the making.
struct Link {
    at: u32,
    /// The word that holds the latest result.
    latest: Option<u32>,
    next: Chain,
}

impl Next {
    const NEEDS_STEP: u32 = 1 << 31;

    fn chain(at: u32) -> Next {
        Next(at)
    }

    fn step(at: u32) -> Next {
        Next(at | Next::NEEDS_STEP)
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
        value: impl Fn(&[Word], &mut Machine, u64) -> Option<u64> + Send + Sync + 'static,
    ) -> Chain {
        let Link { at, next, .. } = self;
        Box::new(move |words, machine, latest| {
            let Some(bits) = value(words, machine, latest) else { return Next::step(at) };
            let Some(word) = words.get_mut(out as usize) else { return Next::step(at) };
            *word = Word::new(bits);
            next(words, machine, bits)
        })
    }

    /// A link that has no result.
    fn doing(self, effect: impl Fn(&mut [Word], &mut Machine, u64) -> Option<()> + Send + Sync + 'static) -> Chain {
        let Link { at, next, .. } = self;
        Box::new(move |words, machine, latest| match effect(words, machine, latest) {
            Some(()) => next(words, machine, latest),
            None => Next::step(at),
        })
    }

    fn branch(self, condition: impl Source, when: bool, target: Label) -> Chain {
        let Link { at, next, .. } = self;
        Box::new(move |words, machine, latest| match condition.get(words, latest) {
            Some(bit) if (bit != 0) != when => next(words, machine, latest),
            Some(_) if machine.try_spend(target.cost_from(at)) => Next::chain(target.0),
            _ => Next::step(at),
        })
    }

    fn next_trip(self, [variable, step, trips]: [u32; 3], width: u32, body: Label) -> Chain {
        let (Link { at, .. }, mask) = (self, mask(width));
        let cost = body.cost_from(at);
        Box::new(move |words, machine, _| {
            let [Some(step), Some(left)] = [step, trips].map(|at| words.get(at as usize).map(|word| word.bits)) else {
                return Next::step(at);
            };
            if left == 1 {
                return Next::chain(at + 1);
            }
            let Some(variable) = words.get_mut(variable as usize).filter(|_| machine.try_spend(cost)) else {
                return Next::step(at);
            };
            variable.bits = variable.bits.wrapping_add(step) & mask;
            words[trips as usize].bits = left - 1;
            Next::chain(body.0)
        })
    }

    fn build(self, instruction: &Instr) -> Chain {
        let at = self.at;
        match *instruction {
            Instr::Copy { from, to } => self.doing(move |words, _, _| {
                let word = *words.get(from as usize)?;
                words.get_mut(to as usize).map(|target| *target = word)
            }),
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
            Instr::Branch { condition, when, target } => {
                with_source!(self, condition = condition, self.branch(condition, when, target))
            }
            Instr::Jump(target) if target.0 > at => self.next,
            Instr::Jump(target) => {
                Box::new(
                    move |_, machine, _| {
                        if machine.try_spend(target.cost_from(at)) { Next::chain(target.0) } else { Next::step(at) }
                    },
                )
            }
            Instr::NextTrip { variable, step, trips, width, body } => {
                self.next_trip([variable, step, trips], width, body)
            }
            _ => stop(Next::step(at)),
        }
    }
}

fn stop(next: Next) -> Chain {
    Box::new(move |_, _, _| next)
}

/// Where a chain goes on after the instruction at `at`, if it does.
fn successor(instruction: &Instr, at: u32) -> Option<u32> {
    match *instruction {
        Instr::Jump(target) => Some(target.0).filter(|&target| target > at),
        Instr::Copy { .. } | Instr::CopyRun { .. } | Instr::Store(_) | Instr::StoreElement(_) => Some(at + 1),
        Instr::Branch { .. } => Some(at + 1),
        _ => instruction.output().map(|_| at + 1),
    }
}

fn chain_from(code: &Code, at: u32, latest: Option<u32>, room: usize) -> Chain {
    let instruction = &code.instructions[at as usize];
    let after = match *instruction {
        Instr::Copy { to, .. } => latest.filter(|&word| word != to),
        Instr::CopyRun { .. } => None,
        _ => instruction.output().or(latest),
    };
    let next = match successor(instruction, at) {
        Some(next) if room > 0 => chain_from(code, next, after, room - 1),
        next => stop(Next::chain(next.unwrap_or(at))),
    };
    Link { at, latest, next }.build(instruction)
}

#[cold]
fn first_chain(code: &Code, at: u32) -> Option<Chain> {
    let first = &code.instructions[at as usize];
    let has_link = successor(first, at).is_some() || matches!(first, Instr::Jump(_) | Instr::NextTrip { .. });
    has_link.then(|| chain_from(code, at, None, MOST_LINKS))
}

impl Machine<'_> {
    /// Runs from instruction `at` to the first one that no link can run, and returns that.
    #[inline(always)]
    pub(super) fn run_chains(&mut self, code: &Code, mut at: u32, words: &mut [Word]) -> u32 {
        while let Some(chain) = code.entries[at as usize].0.get_or_init(|| first_chain(code, at)) {
            // Going round with the chain in hand lets the processor overlap the trips of a loop.
            let mut end = Next::chain(at);
            while end == Next::chain(at) {
                end = chain(words, self, 0);
            }
            if end.0 & Next::NEEDS_STEP != 0 {
                return end.0 & !Next::NEEDS_STEP;
            }
            at = end.0;
        }
        at
    }
}
