//! Judges one stage on one input, under the latitude of its source.

use referee_interp::{Options, Result, ScalarType, Word};

use super::{Case, Chain, EXPLORING_RUNS, RUN_OVERHEAD, Stage};
use crate::grants::Grants;
use crate::outcome::Outcome;
use crate::refinement::{Comparison, Difference, Judgement};
use crate::report::SetAside;
use crate::runner::Runner;
use crate::search::Mismatch;

/// Among many elements, a few meet no run that covers them. So runs go on while the elements that differ get fewer.
const FURTHER_RUNS: [u32; 2] = [96, 256];
/// They also go on if one takes at most this many steps, since a later rounding may seldom go the other way.
const CHEAP_STEPS: u64 = 1000;

/// What a target is held against.
#[derive(Clone, Copy)]
enum Source<'a> {
    Original,
    /// The original, in the numbers that it leaves no latitude in.
    Fixed,
    /// An earlier stage and its outcome, in what the original leaves undefined.
    Previous((usize, &'a Outcome)),
}

impl Chain<'_> {
    /// Compares a stage with the original and, in what that leaves undefined, with the stage before.
    pub(super) fn judge_stage(
        &mut self,
        case: &mut Case,
        stage: usize,
        target: &Result<Outcome>,
        previous: Option<(usize, &Outcome)>,
    ) -> std::result::Result<Option<Mismatch>, SetAside> {
        let (original, mut grants) = (case.original, self.stages[stage].link.version.grants);
        let mut judgement = self.judge(case, Source::Original, grants, target);
        if let (Judgement::Refines, Some(previous)) = (&judgement, previous)
            && !original.is_fully_defined()
        {
            judgement = self.judge(case, Source::Previous(previous), grants, target);
        }
        let contrary = matches!(judgement, Judgement::Refines).then_some(self.stages[stage].gained);
        if contrary.is_some() {
            judgement = self.contrary_difference(case, stage).map_or(judgement, Judgement::Differs);
        }
        let difference = match judgement {
            Judgement::Refines => return Ok(None),
            Judgement::Unspecified => return Err(SetAside::Unspecified),
            Judgement::Differs(difference) => difference,
        };
        if grants.bounds_sizes && self.stages[stage].runner.as_ref().is_some_and(Runner::has_exceeded_bound) {
            return Err(SetAside::PromisedSize);
        }
        let is_narrow =
            |runner: &Runner| runner.bridge.parameters.narrows_index() || runner.bridge.results.narrows_index();
        grants.index_width =
            grants.index_width.or(self.stages[stage].runner.as_ref().is_some_and(is_narrow).then_some(32));
        if grants.index_width.is_some_and(|width| {
            self.depends_on_index_width(case, width) || previous.is_some_and(|_| !original.is_fully_defined())
        }) {
            return Err(SetAside::IndexWidth);
        }
        Ok(Some(Mismatch {
            stage,
            subject: difference.subject,
            text: difference.text,
            fault: target.as_ref().err().cloned(),
            used_seed: original.used_seed,
            contrary,
        }))
    }

    /// What goes wrong if `stage` takes a choice that it has and the original lacks.
    fn contrary_difference(&mut self, case: &mut Case, stage: usize) -> Option<Difference> {
        let Stage { link, runner, gained, .. } = &self.stages[stage];
        let (version, gained) = (link.version, *gained);
        if version.grants.is_shader || (gained.is_empty() && !runner.as_ref()?.has_met_two_zeros()) {
            return None;
        }
        let runner = self.variant(stage, Options { contrary: Some(gained), ..version.program.options })?;
        let target = runner.run(case.input, Some(case.original), case.limits, 0);
        self.work += RUN_OVERHEAD + 8 * runner.steps_taken();
        let Judgement::Differs(difference) = self.judge(case, Source::Fixed, version.grants, &Ok(target.ok()?)) else {
            return None;
        };
        let choice = match gained.keywords().collect::<Vec<_>>().join(",") {
            flags if flags.is_empty() => "its choice between two zeros".into(),
            flags => format!("`fastmath<{flags}>`"),
        };
        let text = format!("{}, if the target makes use of {choice}, which the source lacks", difference.text);
        Some(Difference { text, ..difference })
    }

    fn judge(&mut self, case: &mut Case, against: Source, grants: Grants, target: &Result<Outcome>) -> Judgement {
        let ((stage, source), settled_by) = match against {
            Source::Previous(previous) => (previous, Some(case.original)),
            Source::Original | Source::Fixed => ((0, case.original), None),
        };
        let only_fixed = matches!(against, Source::Fixed);
        let compare = |variants: &[Outcome]| match target {
            Ok(target) => Comparison { source, variants, settled_by, only_fixed }.judge(target),
            Err(fault) => Judgement::Differs(Difference {
                subject: None,
                text: format!("the source is defined, but the target ends in {fault}"),
                extent: 1,
            }),
        };
        let (mut judgement, mut extent) = (compare(&[]), 0);
        // The verdict is `unchecked` already, whether latitude explains this difference or not.
        if self.has_excused && case.original.unknown_op.is_some() {
            return judgement;
        }
        for runs in EXPLORING_RUNS.into_iter().chain(FURTHER_RUNS) {
            match &judgement {
                Judgement::Refines => break,
                // Unknown operations that come in another order: many runs would be costly, and blame no pass either.
                Judgement::Differs(it) if it.subject.is_none() && source.unknown_op.is_some() && extent > 0 => break,
                Judgement::Differs(it) if std::mem::replace(&mut extent, it.extent) > it.extent => {}
                Judgement::Differs(_) if source.steps <= CHEAP_STEPS => {}
                _ if FURTHER_RUNS.contains(&runs) => break,
                _ => {}
            }
            // A source that one of its own choices makes undefined promises nothing.
            judgement = self.explore(case, stage, grants, runs).map_or(Judgement::Unspecified, compare);
        }
        judgement
    }

    /// The outcomes of the first `runs` exploring runs of `stage`; `None` if one of them fails.
    fn explore<'c>(&mut self, case: &'c mut Case, stage: usize, grants: Grants, runs: u32) -> Option<&'c [Outcome]> {
        let at = case.explored.iter().position(|(key, _)| *key == (stage, grants)).unwrap_or_else(|| {
            case.explored.push(((stage, grants), Some(Vec::new())));
            case.explored.len() - 1
        });
        let options =
            Options { explore: true, freedom: grants.freedom, ..self.stages[stage].link.version.program.options };
        let outcomes = &mut case.explored[at].1;
        while let Some(known) = outcomes.as_mut().filter(|known| known.len() < runs as usize) {
            let runner = self.variant(stage, options)?;
            let outcome = runner.run(case.input, Some(case.original), case.limits, known.len() as u32);
            // An exploring run is several times slower than a usual one.
            self.work += RUN_OVERHEAD + 8 * runner.steps_taken();
            match outcome {
                Ok(outcome) => known.push(outcome),
                Err(_) => *outcomes = None,
            }
        }
        outcomes.as_deref()
    }

    fn depends_on_index_width(&mut self, case: &Case, width: u32) -> bool {
        let overflows = |(port, datum): (&crate::Port, &crate::Datum)| {
            let is_long = |word: Word| word.signed(width) != word.signed(64);
            port.scalars_in(datum.words.len())
                .any(|(scalar, start)| scalar == ScalarType::Index && is_long(datum.words.get(start)))
        };
        if self.interface.signature.parameters.iter().zip(&case.input.data).any(overflows) {
            return true;
        }
        let options = Options { index_width: width, ..self.stages[0].link.version.program.options };
        let narrow = self.variant(0, options).map(|runner| runner.run(case.input, None, case.limits, 0));
        let refines = |narrow: Outcome| {
            matches!(
                Comparison { source: case.original, variants: &[], settled_by: None, only_fixed: false }.judge(&narrow),
                Judgement::Refines
            )
        };
        !narrow.is_some_and(|narrow| narrow.is_ok_and(refines))
    }
}
