//! A failed assertion ends a run in a defined way, so a stage must not run on past it.

use referee_interp::{Fault, Limits, Options};

use super::{Chain, EXPLORING_RUNS};
use crate::inputs::Input;
use crate::search::Mismatch;

impl Chain<'_> {
    /// The first stage below `end` that returns on an input on which the original ended in `failure`.
    pub(super) fn dropped_assertion(
        &mut self,
        input: &Input,
        limits: Limits,
        end: usize,
        failure: &Fault,
    ) -> Option<Mismatch> {
        let mut stages = self.stages.iter_mut().enumerate().take(end).skip(1);
        let (stage, outcome) = stages.find_map(|(index, stage)| {
            let runner = stage.runner.as_mut()?;
            let outcome = runner.run(input, None, limits, 0);
            self.work += runner.steps_taken();
            outcome.ok().map(|outcome| (index, outcome))
        })?;
        let grants = self.stages[stage].link.version.grants;
        let is_opaque = outcome.unknown_op.is_some() || self.stages[0].runner.as_ref()?.unknown_op().is_some();
        let is_narrow = self.stages[stage].runner.as_ref()?.bridge.parameters.narrows_index();
        if is_opaque || is_narrow || grants.on_trust.is_some() || grants.index_width.is_some() {
            return None;
        }
        // The assertion may hold under another of the source's open choices.
        let options = Options { explore: true, freedom: grants.freedom, ..self.stages[0].link.version.program.options };
        let source = self.variant(0, options)?;
        let always_fails = (0..EXPLORING_RUNS[1])
            .all(|run| source.run(input, None, limits, run).is_err_and(|fault| fault.op == failure.op));
        let text = format!("the source ends in {failure}, but the target returns");
        always_fails.then_some(Mismatch {
            stage,
            subject: None,
            text,
            fault: None,
            used_seed: outcome.used_seed,
            contrary: None,
        })
    }
}
