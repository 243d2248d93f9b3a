//! Makes a finding small: its program, its pipeline and its witness.

mod edits;
mod oracle;
mod pipeline;
mod prune;
mod sizes;
mod structure;
mod tree;
mod values;

use std::collections::VecDeque;
use std::fmt::Write;
use std::time::Duration;

use referee_ir::{Module, PrintOptions};
use referee_passes::{Flags, Source, Tool};
use rustc_hash::FxHashSet;

use crate::{Error, Examination, Settings, Sighting, Verdict};
use edits::Edit;
use oracle::{Hint, Oracle};
use pipeline::Step;
use sizes::Weight;
use values::Observed;

/// One run of the tool takes candidates until they have this many operations together, or are this many.
const BATCH_OPERATIONS: usize = 4000;
const BATCH_CANDIDATES: usize = 128;
/// How long the tool may take on a candidate before it is presumed to hang.
const PRESUMED_HANG: Duration = Duration::from_secs(1);

/// A program and a pipeline that show a symptom.
#[derive(Clone, Debug)]
pub struct Case {
    pub module: Module,
    pub flags: Flags,
    pub sighting: Sighting,
}

/// Where the reduced program enters the pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// At its start, so that the flags given still show the symptom.
    Source,
    /// Just before the pass at fault, if that pass alone then shows it.
    Culprit,
}

struct Reducer<'a> {
    oracle: Oracle<'a>,
    best: Case,
    observed: Observed,
    /// The fingerprints of programs that lost the symptom.
    refuted: FxHashSet<u64>,
    on_progress: &'a mut dyn FnMut(&Case) -> std::io::Result<()>,
}

struct Candidate {
    weight: Weight,
    fingerprint: u64,
    module: Module,
    edit: Edit,
}

impl Case {
    pub fn operation_count(&self) -> usize {
        self.module.root.descendants().count()
    }

    fn observed(&self, settings: &Settings) -> Observed {
        let observe = |(name, witness): (_, Vec<_>)| Observed::on(&self.module, name, &witness, settings.limits);
        self.sighting.witness().map(observe).unwrap_or_default()
    }

    /// Comments that say how to run the case and what it shows.
    fn header(&self, tool: &Tool) -> String {
        let quoter = shlex::Quoter::new().allow_nul(true);
        let flags = quoter.join(self.flags.words()).unwrap_or_default();
        let lines = [
            ("RUN", Some(format!("mlir-opt %s {flags}"))),
            ("FINDING", Some(format!("{} ({})", self.sighting.symptom, tool.name()))),
            ("WITNESS", self.sighting.call()),
            ("EFFECT", Some(self.sighting.effect().into())),
        ];
        let mut header = String::new();
        for (key, text) in lines.iter().filter_map(|(key, text)| Some((key, text.as_ref()?))) {
            // Writing to a string cannot fail.
            let _ = writeln!(header, "// {key}: {}", text.replace(char::is_control, " "));
        }
        header
    }

    /// A test file in generic form, which takes no run of the tool.
    pub fn draft(&self, tool: &Tool) -> String {
        self.header(tool) + &referee_ir::print(&self.module, &PrintOptions::default())
    }

    /// A test file in the tool's own syntax with the plainest witness, if that text still shows the symptom.
    pub fn polish(&mut self, tool: &Tool, settings: &Settings) -> String {
        let Some(text) = tool.print_custom(&self.module, &self.flags) else { return self.draft(tool) };
        let (source, symptom) = (Source::new("<program>", text.as_bytes()), &self.sighting.symptom);
        // The reduction has already waited out a hang.
        let tool = &if symptom.verdict == Verdict::Hang { tool.hurried(PRESUMED_HANG) } else { tool.clone() };
        let sight = |function: Option<&str>, arguments| {
            let settings = Settings { function: function.map(Into::into), arguments, ..settings.clone() };
            let found = Examination::of(tool, &source, &self.flags, &settings).ok()?;
            found.sightings.into_iter().find(|sighting| sighting.symptom == *symptom)
        };
        let replay = || {
            let (function, witness) = self.sighting.witness()?;
            sight(Some(function), Some(witness.iter().map(|&it| crate::Argument::Literal(it.into())).collect()))
        };
        let Some(sighting) = sight(None, None).or_else(replay) else { return self.draft(tool) };
        self.sighting = sighting;
        format!("{}{}\n", self.header(tool), text.trim_end())
    }
}

impl Reducer<'_> {
    fn accept(&mut self, case: Case) -> Result<(), Error> {
        self.observed = case.observed(self.oracle.settings);
        self.best = case;
        Ok((self.on_progress)(&self.best)?)
    }

    fn first(&self, candidates: &[&Module], flags: &Flags) -> Result<Option<(usize, Sighting)>, Error> {
        let function = self.best.sighting.witness().map_or("", |(function, _)| function);
        Ok(self.oracle.first(candidates, flags, &Hint { function, observed: &self.observed })?)
    }

    /// Accepts `module` under `steps` if it shows the symptom.
    fn try_case(&mut self, module: Module, steps: &[Step]) -> Result<bool, Error> {
        let flags = pipeline::with_steps(&self.best.flags, steps);
        let Some((_, sighting)) = self.first(&[&module], &flags)? else { return Ok(false) };
        self.accept(Case { module, flags, sighting }).map(|()| true)
    }

    /// Whether the symptom shows again in one run of the tool on the program as we print it.
    fn reproduce(&mut self, Case { module, flags, sighting }: &Case) -> Result<bool, Error> {
        self.best.flags = Flags { split_input: false, then: None, ..flags.clone() };
        if self.try_case(module.clone(), &pipeline::steps(flags))? {
            return Ok(true);
        }
        for (steps, before) in flags.invocations().map(pipeline::steps).zip(sighting.before.iter().cycle()) {
            for at in self.culprits(&steps) {
                if self.try_case(Module::clone(before), &steps[at..])? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The places in `steps` of the pass at fault.
    fn culprits(&self, steps: &[Step]) -> Vec<usize> {
        (0..steps.len()).filter(|&at| Some(steps[at].name()) == self.oracle.symptom.pass.as_deref()).collect()
    }

    /// Drops the passes after the one at fault, and with `Start::Culprit` those before it.
    fn cut_pipeline(&mut self, start: Start) -> Result<(), Error> {
        let steps = pipeline::steps(&self.best.flags);
        let before = self.best.sighting.before.clone().filter(|_| start == Start::Culprit);
        for at in self.culprits(&steps).into_iter().filter(|_| steps.len() > 1) {
            let is_alone = before.as_deref().map_or(Ok(false), |it| self.try_case(it.clone(), &steps[at..=at]))?;
            if is_alone || (at + 1 < steps.len() && self.try_case(self.best.module.clone(), &steps[..=at])?) {
                break;
            }
        }
        Ok(())
    }

    fn shrink_pipeline(&mut self) -> Result<(), Error> {
        let mut steps = pipeline::steps(&self.best.flags);
        let mut attempt = |steps: &mut Vec<Step>, range: std::ops::Range<usize>, replacement: Option<Step>| {
            let mut fewer = steps.clone();
            fewer.splice(range, replacement);
            let keeps_culprit = !self.culprits(&fewer).is_empty() || self.culprits(steps).is_empty();
            if keeps_culprit && !fewer.is_empty() && self.try_case(self.best.module.clone(), &fewer)? {
                *steps = fewer;
            }
            Ok::<_, Error>(())
        };
        let sizes = std::iter::successors(Some(steps.len().saturating_sub(1)), |size| Some(size / 2));
        for size in sizes.take_while(|&size| size > 0) {
            for start in (0..steps.len()).step_by(size).rev() {
                let end = steps.len().min(start + size);
                attempt(&mut steps, start..end, None)?;
            }
        }
        for at in 0..steps.len() {
            if let Some(plain) = steps[at].without_options() {
                attempt(&mut steps, at..at + 1, Some(plain))?;
            }
        }
        Ok(())
    }

    /// The smaller programs that the next of `edits` give, the smallest first.
    fn next_batch(&self, edits: &mut VecDeque<Edit>) -> Vec<Candidate> {
        let (limit, mut batch, mut operations) = (Weight::of(&self.best.module), Vec::<Candidate>::new(), 0);
        while operations < BATCH_OPERATIONS
            && batch.len() < BATCH_CANDIDATES
            && let Some(edit) = edits.pop_front()
        {
            let Some(module) = edit.apply(&self.best.module, &self.observed) else { continue };
            let (weight, fingerprint) = (Weight::of(&module), module.fingerprint(&module.root));
            let is_new = !self.refuted.contains(&fingerprint) && batch.iter().all(|it| it.fingerprint != fingerprint);
            if weight < limit && is_new && self.oracle.admits(&module) {
                operations += weight.operations;
                batch.push(Candidate { weight, fingerprint, module, edit });
            }
        }
        batch.sort_by_key(|candidate| candidate.weight);
        batch
    }

    /// Goes through the edits once, or until half of the program is gone. Returns whether any was accepted.
    fn sweep_program(&mut self) -> Result<bool, Error> {
        let (mut edits, start) = (VecDeque::from(Edit::all(&self.best.module)), Weight::of(&self.best.module));
        while !edits.is_empty() && self.best.operation_count() > start.operations / 2 {
            let mut batch = self.next_batch(&mut edits);
            let found = self.first(&batch.iter().map(|it| &it.module).collect::<Vec<_>>(), &self.best.flags)?;
            let mut rest = batch.split_off(found.as_ref().map_or(batch.len(), |(index, _)| *index)).into_iter();
            self.refuted.extend(batch.iter().map(|candidate| candidate.fingerprint));
            if let Some((Candidate { module, .. }, (_, sighting))) = rest.next().zip(found) {
                self.accept(Case { module, flags: self.best.flags.clone(), sighting })?;
                rest.rev().for_each(|untried| edits.push_front(untried.edit));
            }
        }
        Ok(Weight::of(&self.best.module) < start)
    }
}

/// The smallest case found that has the symptom of `case`. `on_progress` is given each case on the way.
pub fn reduce(
    case: Case,
    tool: &Tool,
    settings: &Settings,
    start: Start,
    on_progress: &mut dyn FnMut(&Case) -> std::io::Result<()>,
) -> Result<Case, Error> {
    if case.sighting.symptom.verdict == Verdict::Hang && tool.limits.time > PRESUMED_HANG {
        match shrink(case.clone(), &tool.hurried(PRESUMED_HANG), settings, start, on_progress) {
            Ok(small) => {
                let source = Source::new("<program>", small.draft(tool).as_bytes());
                let mut sightings = Examination::of(tool, &source, &small.flags, settings)?.sightings.into_iter();
                if let Some(sighting) = sightings.find(|it| it.symptom == case.sighting.symptom) {
                    return Ok(Case { sighting, ..small });
                }
            }
            Err(Error::Fleeting(_)) => {}
            Err(error) => return Err(error),
        }
    }
    shrink(case, tool, settings, start, on_progress)
}

fn shrink(
    case: Case,
    tool: &Tool,
    settings: &Settings,
    start: Start,
    on_progress: &mut dyn FnMut(&Case) -> std::io::Result<()>,
) -> Result<Case, Error> {
    let oracle = Oracle::new(tool, settings, case.sighting.symptom.clone(), &case.module);
    let mut reducer = Reducer {
        oracle,
        observed: case.observed(settings),
        best: case.clone(),
        refuted: FxHashSet::default(),
        on_progress,
    };
    while !reducer.reproduce(&case)? {
        if !reducer.oracle.raise_steps() {
            return Err(Error::Fleeting(case.sighting.symptom));
        }
    }
    reducer.cut_pipeline(start)?;
    while reducer.sweep_program()? {}
    reducer.shrink_pipeline()?;
    Ok(reducer.best)
}
