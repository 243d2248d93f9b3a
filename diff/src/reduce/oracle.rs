//! Decides whether a candidate still shows the symptom.

use referee_interp::Limits;
use referee_ir::{Module, PrintOptions};
use referee_passes::{Attempt, Error, Flags, Tool};

use super::values::Observed;
use crate::{Definedness, Examination, Settings, Sighting, Symptom, Verdict};

/// The inputs that a candidate gets when the witness so far does not show the symptom.
const SEARCH_INPUTS: u64 = 200;
/// The steps that a run gets at first. Many candidates loop for ever, so they get no more than the finding needs.
const FIRST_STEPS: u64 = 200_000;

pub(super) struct Oracle<'a> {
    pub tool: &'a Tool,
    pub settings: &'a Settings,
    pub symptom: Symptom,
    steps: u64,
    /// A program that was well formed or defined has to stay so.
    keeps_form: bool,
    keeps_definedness: bool,
}

/// The last witness, to be carried over to a candidate.
pub(super) struct Hint<'a> {
    pub function: &'a str,
    pub observed: &'a Observed,
}

impl<'a> Oracle<'a> {
    pub fn new(tool: &'a Tool, settings: &'a Settings, symptom: Symptom, original: &Module) -> Self {
        // A miscompile has a witness, on which the source is defined.
        let keeps_definedness =
            symptom.verdict != Verdict::Miscompile && !Definedness::of(original, settings).is_undefined();
        let steps = settings.limits.steps.min(FIRST_STEPS);
        Oracle { tool, settings, symptom, steps, keeps_form: referee_ir::verify(original).is_ok(), keeps_definedness }
    }

    /// Gives runs more steps, unless that is not allowed or cannot matter.
    pub fn raise_steps(&mut self) -> bool {
        let raised = self.steps.saturating_mul(32).min(self.settings.limits.steps);
        self.symptom.verdict == Verdict::Miscompile && std::mem::replace(&mut self.steps, raised) < raised
    }

    /// What can be said against a candidate without the tool.
    pub fn admits(&self, candidate: &Module) -> bool {
        !self.keeps_form || referee_ir::verify(candidate).is_ok()
    }

    fn judge(&self, attempt: &Attempt, module: &Module, flags: &Flags, hint: &Hint) -> Option<Sighting> {
        let is_same = |sighting: &Sighting| sighting.symptom == self.symptom;
        if self.symptom.verdict != Verdict::Miscompile {
            attempt.rough_failure().filter(|failure| Some(failure.signature()) == self.symptom.signature)?;
            let is_defined = !self.keeps_definedness || !Definedness::of(module, self.settings).is_undefined();
            return Sighting::of_failure(&is_defined.then(|| attempt.trace().ok())??).filter(is_same);
        }
        let trace = attempt.trace().ok()?;
        let check = |function: Option<&str>, arguments, inputs| {
            let limits = Limits { steps: self.steps, ..self.settings.limits };
            let settings =
                Settings { function: function.map(Into::into), arguments, inputs, limits, ..self.settings.clone() };
            let found = Examination::of_traces(std::slice::from_ref(&trace), flags, &settings).ok()?;
            found.sightings.into_iter().find(is_same)
        };
        let replay = |arguments| check(Some(hint.function), Some(arguments), 1);
        (hint.observed.arguments(module, hint.function).and_then(replay))
            .or_else(|| check(None, None, SEARCH_INPUTS.min(self.settings.inputs)))
    }

    /// The first of `candidates` that shows the symptom.
    pub fn first(
        &self,
        candidates: &[&Module],
        flags: &Flags,
        hint: &Hint,
    ) -> Result<Option<(usize, Sighting)>, Error> {
        let texts: Vec<_> = candidates.iter().map(|it| referee_ir::print(it, &PrintOptions::default())).collect();
        for attempt in self.tool.batch(&texts, flags)? {
            let attempt = attempt?;
            if let Some(sighting) = self.judge(&attempt, candidates[attempt.index], flags, hint) {
                return Ok(Some((attempt.index, sighting)));
            }
        }
        Ok(None)
    }
}
