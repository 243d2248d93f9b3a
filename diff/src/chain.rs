//! One function through the stages that change it, and the trial of one input on all of them.

mod assertions;
mod judging;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use referee_interp::scalar::Freedom;
use referee_interp::{Cause, Fault, Limit, Limits, Options, Program, Result};
use referee_ir::{Fingerprints, Module, Name, Operation, SymbolId};

use crate::grants::Grants;
use crate::inputs::Input;
use crate::outcome::Outcome;
use crate::report::SetAside;
use crate::runner::{Interface, Runner};
use crate::search::Mismatch;

/// How many runs explore the source's latitude: a few at first, and all before an alarm.
const EXPLORING_RUNS: [u32; 2] = [3, 32];
/// A lowering may take this many steps for each of the source's, and this many more.
const TARGET_STEPS_PER_STEP: u64 = 200;
const TARGET_SPARE_STEPS: u64 = 4_000_000;
/// Stages run on several cores once a run takes this many steps.
const STEPS_WORTH_THREADS: u64 = 20_000;
/// How many words the outcomes of stages that run together may have.
const WORDS_AT_ONCE: usize = 1 << 22;
/// What a run costs before its first step, in steps.
const RUN_OVERHEAD: u64 = 100;

/// The whole program at one stage.
pub(crate) struct Version<'m> {
    /// The pass that made it; `None` for the original, and for the second of two files.
    pub pass: Option<Name>,
    pub module: &'m Arc<Module>,
    pub program: Program<'m>,
    pub fingerprints: Fingerprints,
    pub grants: Grants,
}

impl<'m> Version<'m> {
    pub fn new(pass: Option<Name>, module: &'m Arc<Module>, grants: Grants) -> Self {
        let program = Program::new(module, Options::default());
        Version { pass, module, fingerprints: Fingerprints::new(module, &program.symbols), program, grants }
    }
}

/// The function in one version.
#[derive(Clone, Copy)]
pub(crate) struct Link<'p> {
    pub version: &'p Version<'p>,
    pub symbol: SymbolId,
}

impl<'p> Link<'p> {
    pub fn function(self) -> &'p Operation {
        self.version.program.symbols.get(self.symbol).op
    }

    /// The function and all that it uses.
    pub fn code(self) -> impl Iterator<Item = &'p Operation> {
        let Version { program, fingerprints, .. } = self.version;
        fingerprints.closure(self.symbol).into_iter().map(|used| program.symbols.get(used).op)
    }

    /// The choices that its flags leave it anywhere.
    fn freedom(self) -> Freedom {
        let flags: Freedom = self.code().flat_map(Operation::descendants).map(Freedom::flagged).collect();
        flags & Freedom::CHOICES
    }
}

/// Decodings of a version under other options, made when first needed.
#[derive(Default)]
pub(crate) struct Variants<'p>(typed_arena::Arena<Program<'p>>);

struct Stage<'p> {
    link: Link<'p>,
    /// `None` if its signature has no bridge.
    runner: Option<Runner<'p>>,
    /// The choices that its flags leave it, and that neither the original's nor the user's options do.
    gained: Freedom,
    /// Runners under other options.
    variants: Vec<(Options, Runner<'p>)>,
}

pub(crate) struct Chain<'p> {
    pub interface: &'p Interface,
    programs: &'p Variants<'p>,
    /// The original, then each stage that changed the function.
    stages: Vec<Stage<'p>>,
    work: u64,
    unsupported_runs: u64,
    /// Whether some difference has been put down to something other than a pass.
    has_excused: bool,
    /// Whether another chain of the same links has run opaque code.
    pub has_met_opaque_code: bool,
}

/// What one input showed.
pub(crate) struct Trial {
    pub source: Result<Outcome>,
    pub set_aside: Option<SetAside>,
    /// Why a stage could not be judged, and its pass.
    pub doubt: Option<(String, Option<Name>)>,
    pub mismatch: Option<Mismatch>,
}

/// The outcomes of exploring runs; `None` once one of them has failed.
type Explored = Option<Vec<Outcome>>;

/// An input with what the original does on it.
struct Case<'a> {
    input: &'a Input,
    original: &'a Outcome,
    limits: Limits,
    /// The exploring runs so far, by stage and freedom.
    explored: Vec<((usize, Grants), Explored)>,
}

impl<'p> Chain<'p> {
    pub fn new(links: Vec<Link<'p>>, interface: &'p Interface, programs: &'p Variants<'p>) -> Self {
        let (mut earlier, given) = (None, links[0].freedom());
        let stage = |link: Link<'p>| {
            let runner = Runner::new(&link.version.program, link.symbol, interface, earlier.as_ref());
            earlier = runner.as_ref().map(|runner| runner.bridge.clone()).or(earlier.take());
            Stage { link, runner, gained: link.freedom() - given - link.version.grants.freedom, variants: Vec::new() }
        };
        Chain {
            interface,
            programs,
            stages: links.into_iter().map(stage).collect(),
            work: 0,
            unsupported_runs: 0,
            has_excused: false,
            has_met_opaque_code: false,
        }
    }

    pub fn original(&self) -> Link<'p> {
        self.stages[0].link
    }

    pub fn links(&self) -> Vec<Link<'p>> {
        self.stages.iter().map(|stage| stage.link).collect()
    }

    /// The function before and after the pass of `stage`.
    pub fn sides(&self, stage: usize) -> [Link<'p>; 2] {
        [self.stages[stage - 1].link, self.stages[stage].link]
    }

    /// The function and all that it uses, in each stage.
    pub fn code(&self) -> impl Iterator<Item = (&'p Module, &'p Operation)> + use<'p> {
        self.links().into_iter().flat_map(|link| link.code().map(move |op| (&**link.version.module, op)))
    }

    /// Whether every stage has the original's parameters and uses none, so that one input stands for all.
    pub fn ignores_parameters(&self) -> bool {
        let count = self.interface.signature.parameters.len();
        self.stages.iter().map(|stage| stage.link.function()).all(|function| {
            let Some(body) = function.body().filter(|body| body.arguments.len() == count) else { return false };
            function.descendants().flat_map(|op| &op.operands).all(|operand| !body.arguments.contains(operand))
        })
    }

    pub fn has_opaque_code(&self) -> bool {
        self.has_met_opaque_code || self.stages[0].runner.as_ref().is_some_and(Runner::has_used_seed)
    }

    pub fn has_stage_before(&self, end: usize) -> bool {
        self.stages[0].runner.is_some() && self.stages.iter().take(end).skip(1).any(|stage| stage.runner.is_some())
    }

    /// The steps of all runs so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn unsupported_runs(&self) -> u64 {
        self.unsupported_runs
    }

    /// The first stage that cannot be run at all, as a reason and a pass.
    pub fn gap(&self) -> Option<(String, Option<Name>)> {
        let link = self.stages.iter().find(|stage| stage.runner.is_none())?.link;
        let [from, to] = [self.original(), link].map(|link| link.function().signature().unwrap_or_default());
        Some((format!("no bridge from the signature {from} to {to}"), link.version.pass.clone()))
    }

    /// Says so if the fault could lie with an earlier pass, whose output could not be run.
    pub fn caveat(&self, stage: usize) -> String {
        let earlier = self.stages[stage - 1]
            .link
            .version
            .pass
            .as_ref()
            .filter(|_| self.stages[stage - 1].runner.as_ref().is_none_or(Runner::has_met_unsupported));
        earlier.map_or(String::new(), |pass| {
            format!(" (the fault may lie earlier: the output of {pass} could not be run)")
        })
    }

    /// Runs the original, then the stages below `end`, until one goes wrong.
    pub fn try_input(&mut self, input: &Input, limits: Limits, end: usize) -> Trial {
        let overhead = RUN_OVERHEAD + 8 * input.data.iter().map(|datum| datum.words.len() as u64).sum::<u64>();
        let Some(runner) = &mut self.stages[0].runner else {
            return Trial {
                source: Err(Fault::unsupported("this signature")),
                set_aside: None,
                doubt: None,
                mismatch: None,
            };
        };
        let mut trial =
            Trial { source: runner.run(input, None, limits, 0), set_aside: None, doubt: None, mismatch: None };
        self.work += overhead + runner.steps_taken();
        let original = match &trial.source {
            Ok(outcome) => outcome,
            Err(fault) => {
                trial.set_aside = reason_to_set_aside(fault);
                trial.doubt = trial.set_aside.is_none().then(|| (fault.to_string(), None));
                self.unsupported_runs += u64::from(trial.doubt.is_some());
                if matches!(fault.cause, Cause::AssertionFailed(_)) {
                    trial.mismatch = self.dropped_assertion(input, limits, end, fault);
                }
                return trial;
            }
        };
        let steps =
            (original.steps + overhead).saturating_mul(TARGET_STEPS_PER_STEP).saturating_add(TARGET_SPARE_STEPS);
        let limits = Limits { steps, memory: limits.memory.saturating_mul(4), foresee: false, ..limits };
        let (mut case, mut previous) = (Case { input, original, limits, explored: Vec::new() }, None);
        let (end, mut runs) = (end.min(self.stages.len()), VecDeque::new());
        for stage in 1..end {
            if runs.is_empty() {
                runs = self.run_stages(stage..end, &case, overhead);
            }
            let Some(target) = runs.pop_front().flatten() else { continue };
            let pass = self.stages[stage].link.version.pass.clone();
            if let Err(fault) = &target {
                let after = pass.as_ref().map_or("in the target".into(), |pass| format!("after {pass}"));
                let doubt = match fault.cause {
                    Cause::Undefined(_) | Cause::AssertionFailed(_) => None,
                    Cause::Limit(Limit::Steps(_)) => Some(format!(
                        "{after}, the function does not finish on an input where the source takes {} steps",
                        original.steps
                    )),
                    _ if reason_to_set_aside(fault).is_some() => {
                        trial.set_aside = reason_to_set_aside(fault);
                        break;
                    }
                    _ => Some(format!("{after}: {fault}")),
                };
                if let Some(reason) = doubt {
                    trial.doubt = trial.doubt.or(Some((reason, pass)));
                    self.unsupported_runs += 1;
                    continue;
                }
            }
            match self.judge_stage(&mut case, stage, &target, previous.as_ref().map(|(at, it)| (*at, it))) {
                Ok(None) => previous = target.ok().map(|outcome| (stage, outcome)),
                Ok(Some(mismatch)) => {
                    match self.excuse(stage, original) {
                        Some(excuse) => {
                            let reason = format!("a difference that {excuse} could explain: {}", mismatch.text);
                            (trial.doubt, self.has_excused) = (trial.doubt.or(Some((reason, pass))), true)
                        }
                        None => trial.mismatch = Some(mismatch),
                    }
                    break;
                }
                Err(reason) => {
                    trial.set_aside = Some(reason);
                    break;
                }
            }
        }
        trial
    }

    /// Runs the first of `stages`, as many as there is room for the outcomes of. One with no bridge has none.
    fn run_stages(&mut self, stages: Range<usize>, case: &Case, overhead: u64) -> VecDeque<Option<Result<Outcome>>> {
        let Case { input, original, limits, .. } = *case;
        let run = |stage: &mut Stage| Some(stage.runner.as_mut()?.run(input, Some(original), limits, 0));
        let words: usize = original.data().map(|datum| datum.words.len()).sum();
        let count = stages.len().min((WORDS_AT_ONCE / words.max(1)).max(1));
        let stages = &mut self.stages[stages][..count];
        let runs = match original.steps + overhead > STEPS_WORTH_THREADS {
            true => stages.par_iter_mut().map(run).collect(),
            false => stages.iter_mut().map(run).collect(),
        };
        self.work += stages.iter().flat_map(|it| &it.runner).map(|runner| overhead + runner.steps_taken()).sum::<u64>();
        runs
    }

    /// What, other than its pass, could make the last run of `stage` differ from `original`.
    fn excuse(&self, stage: usize, original: &Outcome) -> Option<String> {
        let Stage { link, runner, .. } = &self.stages[stage];
        let unknown = runner.as_ref().and_then(Runner::unknown_op).or(original.unknown_op.clone());
        let unknown = unknown.map(|op| format!("the unknown operation `{op}`"));
        unknown.or_else(|| link.version.grants.on_trust.map(|op| format!("what the script tells `{op}`")))
    }

    fn variant(&mut self, stage: usize, options: Options) -> Option<&mut Runner<'p>> {
        let Stage { link, runner, variants, .. } = &mut self.stages[stage];
        if !variants.iter().any(|(known, _)| *known == options) {
            let program = self.programs.0.alloc(Program::new(link.version.module, options));
            let bridge = runner.as_ref().map(|runner| &runner.bridge);
            variants.push((options, Runner::new(program, link.symbol, self.interface, bridge)?));
        }
        variants.iter_mut().find(|(known, _)| *known == options).map(|(_, runner)| runner)
    }

    /// Runs both sides of `mismatch` again, step by step.
    pub fn trace(&mut self, input: &Input, mismatch: &Mismatch, limits: Limits) -> Option<crate::Runs> {
        let original = self.stages[0].runner.as_mut()?.run(input, None, limits, 0).ok()?;
        let mut side = |stage: usize| {
            let contrary = mismatch.contrary.filter(|_| stage == mismatch.stage);
            let options = Options { trace: true, contrary, ..self.stages[stage].link.version.program.options };
            let runner = self.variant(stage, options)?;
            let outcome = runner.run(input, Some(&original), limits, 0).ok();
            Some((runner.take_steps(), outcome))
        };
        Some(crate::Runs::new([side(mismatch.stage - 1)?, side(mismatch.stage)?], mismatch.subject.as_ref()))
    }
}

/// `None` for a fault that is the interpreter's.
fn reason_to_set_aside(fault: &Fault) -> Option<SetAside> {
    match fault.cause {
        Cause::Undefined(_) | Cause::AssertionFailed(_) => Some(SetAside::Undefined),
        Cause::Assumption(_) => Some(SetAside::Overflow),
        Cause::Limit(_) => Some(SetAside::Limit),
        Cause::Unsupported(_) | Cause::Malformed(_) | Cause::Exit(_) => None,
    }
}
