//! Checks one function: runs every stage on many inputs, and looks for the first stage that goes wrong.

mod conclusion;
mod portions;

use std::sync::Arc;

use referee_interp::{Cause, Fault, Limit, Limits};
use referee_ir::{Name, Operation, Type, ValueId};

use crate::chain::{Chain, Link, Trial};
use crate::inputs::{self, Alias, Input, Inputs};
use crate::literal::{Argument, BadArgument, parse_input};
use crate::report::{Coverage, FunctionReport, SetAside};

/// How many inputs one core tries at a stretch.
const PORTION: u64 = 4000;
/// The steps that the source gets for an input at first, so that a huge loop bound costs little.
const FIRST_STEPS: u64 = 200_000;
/// A search ends after this many steps for each input that it may try, once it has compared a few.
const STEPS_PER_INPUT: u64 = 3000;
const FEW_INPUTS: u64 = 12;
/// How many inputs may hit the step limit, with none finishing, before it is raised.
const PATIENCE: u64 = 24;
/// How many inputs show that a source defines nothing.
const VACUOUS_INPUTS: u64 = 3;
/// An input that hits the step limit counts once more for each so many words that it has.
const WORDS_PER_STALL: u64 = 4096;
const HUGE_INDEX: u64 = 4096;

#[derive(Clone)]
pub struct Settings {
    pub seed: u64,
    /// The most inputs to try for a function, unless there are few enough to try them all.
    pub inputs: u64,
    /// For one run.
    pub limits: Limits,
    /// Check scalable vectors at this `vscale` alone.
    pub vscale: Option<usize>,
    /// Whether two parameters of one type may be given the same buffer.
    pub aliases: bool,
    /// Whether a finding comes with its two runs, step by step.
    pub traces_findings: bool,
    /// Check only the functions of this name.
    pub function: Option<String>,
    /// Try only this input; `seed` then decides what opaque code returns.
    pub arguments: Option<Vec<Argument>>,
    /// Functions that define operations of unknown dialects; see [`crate::define_operations`].
    pub definitions: Option<Arc<referee_ir::Module>>,
    /// Defines such operations in Rust.
    pub semantics: Option<crate::Semantics>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            seed: 0,
            inputs: PORTION,
            limits: Limits { steps: 400_000_000, memory: 1 << 30, ..Limits::default() },
            vscale: None,
            aliases: false,
            traces_findings: false,
            function: None,
            arguments: None,
            definitions: None,
            semantics: None,
        }
    }
}

/// A stage that does not refine its source on an input.
pub(crate) struct Mismatch {
    pub stage: usize,
    pub subject: Option<crate::outcome::Subject>,
    pub text: String,
    pub fault: Option<Fault>,
    pub used_seed: bool,
    /// The [`referee_interp::Options::contrary`] under which it shows.
    pub contrary: Option<referee_interp::scalar::Freedom>,
}

struct Search<'c, 'p> {
    chain: &'c mut Chain<'p>,
    settings: &'c Settings,
    coverage: Coverage,
    /// The earliest stage that it has seen go wrong.
    found: Option<(Input, Mismatch)>,
    /// The earliest stage known to be wrong. Only those before it are still run.
    end: usize,
    /// Why no agreement can be claimed, and the pass concerned.
    doubt: Option<(String, Option<Name>)>,
    /// How the source failed on an input that was set aside.
    source_fault: Option<Fault>,
    /// Whether some compared outcome had anything defined in it.
    has_evidence: bool,
    /// Whether the function only makes and reshapes arrays, so that their shapes are evidence enough.
    is_about_shapes: bool,
    /// How many outcomes had nothing defined in them, though no array of the input was empty, or were lost to
    /// calls that nest too deep. More steps would help with neither.
    vacuous: u64,
    source_steps: u64,
}

impl<'p> Search<'_, 'p> {
    fn limits(&self) -> Limits {
        // Inputs that ask for huge buffers are set aside as those that ask for huge loops are.
        let memory = self.settings.limits.memory.min(self.source_steps.saturating_mul(256));
        Limits { steps: self.source_steps, memory, foresee: true, ..self.settings.limits }
    }

    /// Returns how the source failed, if it did.
    fn try_input(&mut self, input: Input) -> Option<Fault> {
        let Trial { source, set_aside, doubt, mismatch } = self.chain.try_input(&input, self.limits(), self.end);
        self.doubt = self.doubt.take().or(doubt);
        match (set_aside, &source) {
            (Some(reason), _) => {
                *self.coverage.set_aside.entry(reason).or_default() += 1;
                let is_too_deep = |fault: &Fault| matches!(fault.cause, Cause::Limit(Limit::CallDepth(_)));
                self.vacuous += u64::from(source.as_ref().is_err_and(is_too_deep));
            }
            (None, Ok(outcome)) => {
                self.coverage.compared += 1;
                self.has_evidence =
                    self.has_evidence || !outcome.is_vacuous() || (self.is_about_shapes && outcome.returns_array());
                self.vacuous += u64::from(!self.has_evidence && input.data.iter().all(|it| !it.words.is_empty()));
            }
            (None, Err(_)) => {}
        }
        self.note(mismatch.map(|mismatch| (input, mismatch)));
        source.err().inspect(|fault| self.source_fault = Some(fault.clone()))
    }

    fn note(&mut self, found: Option<(Input, Mismatch)>) {
        if let Some(found) = found.filter(|(_, mismatch)| mismatch.stage < self.end) {
            (self.end, self.found) = (found.1.stage, Some(found));
        }
    }

    /// Whether further inputs could still change the verdict.
    fn is_open(&self) -> bool {
        let has_stages_left = self.chain.has_stage_before(self.end);
        let never_runs =
            self.doubt.is_some() && self.coverage.compared == 0 && self.chain.unsupported_runs() > 2 * PATIENCE;
        has_stages_left && !never_runs
    }

    /// Whether there is no evidence yet, and more work could bring some.
    fn needs_longer_runs(&self) -> bool {
        !self.has_evidence && self.vacuous < VACUOUS_INPUTS
    }

    fn is_affordable(&self, inputs: u64) -> bool {
        let (work, budget) = (self.chain.work(), inputs.saturating_mul(STEPS_PER_INPUT));
        work < budget
            || (work < budget.saturating_mul(16)
                && self.coverage.compared < FEW_INPUTS
                && (self.has_evidence || self.needs_longer_runs()))
            || (self.needs_longer_runs() && work < self.settings.limits.steps)
    }

    /// How much it says about the function if `input` hits a limit. With a huge index, that is to be expected.
    fn stall_weight(&self, input: &Input) -> u64 {
        let is_huge = |(port, datum): (&crate::Port, &crate::Datum)| {
            port.ty.is_index() && datum.words.iter().any(|word| word.signed(64).unsigned_abs() > HUGE_INDEX)
        };
        if self.chain.interface.signature.parameters.iter().zip(&input.data).any(is_huge) {
            return 0;
        }
        1 + input.data.iter().map(|datum| datum.words.len() as u64).sum::<u64>() / WORDS_PER_STALL
    }

    /// Tries all inputs if that is affordable, and otherwise as many as the settings ask for.
    fn explore(&mut self, inputs: &mut Inputs) {
        let most = self.settings.limits.steps;
        let count = if self.chain.ignores_parameters() { Some(1) } else { inputs.exhaustive_count() };
        self.source_steps = if count == Some(1) { most } else { FIRST_STEPS.min(most) };
        let is_exhausted = self.sample(inputs, self.settings.inputs.min(PORTION), count);
        if !is_exhausted && self.settings.inputs > PORTION {
            self.in_portions(PORTION..self.settings.inputs, |search, numbers| {
                let seed = search.settings.seed.wrapping_add(numbers.start << 32);
                search.sample(&mut search.inputs(seed), numbers.end - numbers.start, None);
            });
        }
    }

    fn inputs(&self, seed: u64) -> Inputs<'p> {
        let ports = &self.chain.interface.signature.parameters;
        let mut inputs = Inputs::new(ports, self.chain.code(), seed);
        if self.settings.aliases {
            inputs.aliases = Alias::all(ports, self.chain.original().function());
        }
        inputs
    }

    /// Tries up to `wanted` inputs. Says whether it has gone on to try all `count` that there are.
    fn sample(&mut self, inputs: &mut Inputs, wanted: u64, count: Option<u64>) -> bool {
        let most = self.settings.limits.steps;
        // Telling inputs come first, in case there is no time for all.
        let mut tried = 0;
        let mut stalled = 0;
        while tried < wanted && self.is_open() && self.is_affordable(wanted) {
            if let Some(count) =
                count.filter(|&count| !self.chain.has_opaque_code() && tried == count.min(64).min(count / 2 + 1))
            {
                let per_input = self.chain.work() / tried;
                if count == 1
                    || per_input.saturating_mul(count) < self.settings.inputs.saturating_mul(STEPS_PER_INPUT * 4)
                {
                    self.exhaust(inputs, count);
                    return true;
                }
            }
            let input = inputs.next();
            let weight = self.stall_weight(&input);
            let fault = self.try_input(input);
            inputs.learn(fault.as_ref());
            tried += 1;
            stalled += weight * u64::from(matches!(fault.as_deref().map(|it| &it.cause), Some(Cause::Limit(_))));
            if self.needs_longer_runs() && stalled >= (PATIENCE * FIRST_STEPS / self.source_steps).max(2) {
                if self.source_steps == most {
                    break;
                }
                // Those inputs met a limit of the search's own, which says nothing about the function.
                self.coverage.set_aside.remove(&SetAside::Limit);
                (self.source_steps, stalled) = (self.source_steps.saturating_mul(32).min(most), 0);
            }
        }
        false
    }

    fn exhaust(&mut self, inputs: &Inputs, count: u64) {
        if count > 1 {
            self.coverage = Coverage::default();
            self.in_portions(0..count, |search, numbers| {
                for number in numbers {
                    if search.is_open() {
                        search.try_input(inputs.numbered(number));
                    }
                }
            });
            if self.coverage.compared + self.coverage.set_aside.values().sum::<u64>() < count {
                return;
            }
        }
        self.coverage.exhaustive =
            !self.chain.has_opaque_code() && !self.coverage.set_aside.contains_key(&SetAside::Limit);
    }
}

/// Whether the function has anything to do with what arrays hold. It has not if its only numbers are sizes and conditions.
fn handles_elements(link: Link) -> bool {
    let type_of = |&value: &ValueId| link.version.module.type_of(value);
    let is_array = |value: &ValueId| type_of(value).as_memref().is_some() || type_of(value).as_tensor().is_some();
    let is_number =
        |value: &ValueId| !is_array(value) && !type_of(value).is_index() && *type_of(value) != Type::integer(1);
    let moves_elements = |op: &Operation| {
        matches!(op.dialect(), "tosa" | "linalg" | "vector")
            || (matches!(op.dialect(), "arith" | "math" | "complex") && op.results.iter().any(is_array))
            || ["load", "store", "copy", "extract", "insert"].iter().any(|ending| op.name.ends_with(ending))
    };
    link.code().flat_map(Operation::descendants).any(|op| moves_elements(op) || op.operands.iter().any(is_number))
}

pub(crate) fn check_function(
    name: &str,
    chain: &mut Chain,
    settings: &Settings,
) -> Result<FunctionReport, BadArgument> {
    let ports = &chain.interface.signature.parameters;
    let doubt = chain.gap();
    let source_steps = settings.limits.steps;
    let is_about_shapes = !handles_elements(chain.original());
    let mut search = Search {
        is_about_shapes,
        chain,
        settings,
        coverage: Coverage::default(),
        found: None,
        end: usize::MAX,
        doubt,
        source_fault: None,
        has_evidence: false,
        vacuous: 0,
        source_steps,
    };
    match (&settings.arguments, ports.iter().find_map(inputs::obstacle)) {
        (Some(arguments), _) => drop(search.try_input(Input { seed: settings.seed, ..parse_input(ports, arguments)? })),
        (None, Some(obstacle)) => search.doubt = Some((obstacle, None)),
        (None, None) => search.explore(&mut search.inputs(settings.seed)),
    }
    Ok(search.conclude(name))
}
