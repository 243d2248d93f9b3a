//! Makes many small programs, and checks passes on them.

mod generate;
mod grammar;
mod literals;
mod mutants;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fastrand::Rng;
use referee_ir::{Module, PrintOptions};
use referee_passes::{Flags, Tool};
use serde::{Deserialize, Serialize};

use crate::{Case, Error, Examination, Settings, Sighting, Verdict};
pub use grammar::{BadGrammar, FAMILIES, Grammar};

/// The programs of one round, which share a pipeline and two runs of the tool.
const PROGRAMS_PER_ROUND: usize = 100;
/// A round of mutants is cut short at this many operations.
const OPERATIONS_PER_ROUND: usize = 4000;
/// A round ends early after a hang or this many crashes, each of which costs a process and a stack trace.
const CRASHES_PER_ROUND: u64 = 3;
/// A round presumes a hang once passes take this long, and this many times as long as reading the programs did.
/// Only a new finding is then given the tool's whole time.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);
const PATIENCE_PER_READING: u32 = 20;

/// Where programs come from.
pub enum Origin {
    Grammar(Grammar),
    /// A program to mutate, and the pipeline that it came with.
    Seed(Arc<Module>, Flags),
}

pub struct Fuzzer<'a> {
    pub tool: &'a Tool,
    pub settings: &'a Settings,
    /// At least one.
    pub origins: Vec<Origin>,
    /// Takes the place of each origin's own pipelines.
    pub flags: Option<Flags>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    /// How many programs got each verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// Rounds that were lost because the tool lacks a pass or an option.
    pub refused_pipelines: u64,
}

#[derive(Default)]
pub struct Round {
    pub tally: Tally,
    pub cases: Vec<Case>,
}

/// What findings with one cause have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Group {
    symptom: String,
    /// For a miscompile, the operations that the pass was given.
    operations: BTreeSet<String>,
}

impl Tally {
    pub fn add(&mut self, other: &Tally) {
        other.verdicts.iter().for_each(|(&verdict, count)| *self.verdicts.entry(verdict).or_default() += count);
        self.refused_pipelines += other.refused_pipelines;
    }

    pub fn programs(&self) -> u64 {
        self.verdicts.values().sum()
    }
}

impl Group {
    pub fn of(sighting: &Sighting) -> Group {
        let is_plumbing = |name: &str| {
            ["module", "func", "return", "constant", "const", "yield"]
                .iter()
                .any(|it| name.to_lowercase().ends_with(it))
        };
        let program = sighting.before.iter().filter(|_| sighting.symptom.signature.is_none());
        let names = program.flat_map(|module| module.root.descendants()).map(|op| op.name.to_string());
        let signature = sighting.symptom.signature.iter().map(|signature| format!(": {signature}"));
        Group {
            symptom: [sighting.symptom.to_string()].into_iter().chain(signature).collect(),
            operations: names.filter(|name| !is_plumbing(name)).collect(),
        }
    }

    /// Whether this reduced finding could be the cause of `other`, which is then not worth reducing.
    pub fn explains(&self, other: &Group) -> bool {
        self.symptom == other.symptom && self.operations.is_subset(&other.operations)
    }
}

impl Fuzzer<'_> {
    fn draw(&self, number: u64) -> Option<(Flags, Vec<String>)> {
        let mut random =
            Rng::with_seed(Rng::with_seed(self.settings.seed).u64(..) ^ Rng::with_seed(number).u64(..).rotate_left(1));
        Some(match random.choice(&self.origins)? {
            Origin::Grammar(grammar) => {
                let flags = self.flags.clone().or_else(|| grammar.pipeline(&mut random))?;
                (flags, (0..PROGRAMS_PER_ROUND).filter_map(|_| grammar.program(&mut random)).collect())
            }
            Origin::Seed(seed, flags) => {
                let count = (OPERATIONS_PER_ROUND / seed.root.descendants().count()).clamp(1, PROGRAMS_PER_ROUND);
                let mutant = |_| referee_ir::print(&mutants::mutant(seed, &mut random), &PrintOptions::default());
                let distinct: BTreeSet<_> = (0..count).map(mutant).collect();
                (self.flags.as_ref().unwrap_or(flags).clone(), distinct.into_iter().collect())
            }
        })
    }

    /// The same `number` and seed give the same programs and pipeline.
    pub fn round(&self, number: u64) -> Result<Round, Error> {
        let (mut round, mut failures) = (Round::default(), BTreeMap::new());
        let Some((flags, programs)) = self.draw(number) else { return Ok(round) };
        let start = Instant::now();
        let batch = self.tool.batch(&programs, &flags)?;
        let hurried = self.tool.hurried(LEAST_PATIENCE.max(start.elapsed() * PATIENCE_PER_READING));
        let unread = (programs.len() - batch.remaining()) as u64;
        round.tally.verdicts.extend((unread > 0).then_some((Verdict::InvalidInput, unread)));
        for attempt in batch.continued_by(&hurried) {
            let attempt = attempt?;
            // Telling what kind a failure is takes a run of the tool, so that is done once for each signature.
            let signature = attempt.rough_failure().map(|failure| failure.signature());
            let verdict = match signature.as_ref().and_then(|signature| failures.get(signature)) {
                Some(&verdict) => verdict,
                None => match attempt.trace() {
                    Ok(trace) => {
                        let Examination { report, sightings, .. } =
                            Examination::of_traces(&[trace], &flags, self.settings)?;
                        let finding = sightings.into_iter().find(|it| it.symptom.verdict.exit_code() == 1);
                        let case = |sighting: Sighting| {
                            Some(Case {
                                module: Module::clone(sighting.program.as_ref()?),
                                flags: flags.clone(),
                                sighting,
                            })
                        };
                        round.cases.extend(finding.and_then(case));
                        report.verdict()
                    }
                    Err(referee_passes::Error::BadFlags { .. }) if self.flags.is_none() => {
                        round.tally.refused_pipelines = 1;
                        return Ok(round);
                    }
                    Err(referee_passes::Error::BadOutput { .. }) => Verdict::Unchecked,
                    Err(error) => return Err(error.into()),
                },
            };
            failures.extend(signature.map(|signature| (signature, verdict)));
            *round.tally.verdicts.entry(verdict).or_default() += 1;
            if verdict == Verdict::Hang || round.tally.verdicts.get(&Verdict::Crash) == Some(&CRASHES_PER_ROUND) {
                break;
            }
        }
        Ok(round)
    }
}
