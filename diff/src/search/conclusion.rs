//! Turns what a search has seen into a verdict, with a small witness.

use std::sync::Arc;

use referee_interp::Limits;

use super::{Mismatch, STEPS_PER_INPUT, Search};
use crate::inputs::{Alias, Input};
use crate::literal::ALIAS_PREFIX;
use crate::report::{Finding, FunctionReport, Verdict, WitnessArgument};
use crate::{blame, shrink};

const MOST_SHRINKING_RUNS: u32 = 600;

impl Search<'_, '_> {
    fn shrunk(&mut self, input: Input, mut mismatch: Mismatch) -> (Input, Mismatch) {
        let (limits, ports, start, mut runs) =
            (self.limits(), &self.chain.interface.signature.parameters, self.chain.work(), 0);
        let input = shrink::shrink(ports, input, &mut |candidate| {
            runs += 1;
            let has_time = runs <= MOST_SHRINKING_RUNS
                && self.chain.work() - start < self.settings.inputs.saturating_mul(STEPS_PER_INPUT * 4);
            let again =
                has_time.then(|| self.chain.try_input(candidate, limits, mismatch.stage + 1).mismatch).flatten();
            again
                .filter(|again| again.stage == mismatch.stage && again.fault.is_some() == mismatch.fault.is_some())
                .map(|again| mismatch = again)
                .is_some()
        });
        (input, mismatch)
    }

    fn finding(&mut self, input: &Input, mismatch: &Mismatch) -> Finding {
        let limits = Limits { foresee: false, ..self.settings.limits };
        let runs = self.settings.traces_findings.then(|| self.chain.trace(input, mismatch, limits)).flatten();
        let (original, [before, after]) = (self.chain.original(), self.chain.sides(mismatch.stage));
        let parameters = original.function().body().into_iter().flat_map(|block| &block.arguments);
        let ports = &self.chain.interface.signature.parameters;
        let witness = ports.iter().zip(parameters).enumerate().map(|(index, (port, &parameter))| {
            let datum = &input.data[index];
            let placement =
                datum.placement.iter().map(|it| format!(" at offset {} with strides {:?}", it.offset, it.strides));
            let (value, brief) = match Alias::target(&input.aliases, index) {
                Some(first) => (format!("{ALIAS_PREFIX}{first}"), format!("the buffer of argument {first}")),
                None => (port.literal(datum), [port.show(datum, 24)].into_iter().chain(placement).collect()),
            };
            let position = original.version.module.argument_location(parameter).and_then(|it| it.position().cloned());
            WitnessArgument { value, brief, ty: port.ty.to_string(), position }
        });
        let at_fault = mismatch
            .fault
            .as_ref()
            .and_then(|fault| after.version.module.operation(fault.op?)?.location.position().cloned());
        Finding {
            witness: witness.collect(),
            opaque_seed: mismatch.used_seed.then_some(input.seed),
            position: at_fault.or_else(|| {
                blame::involved((before.version.module, before.function()), after.function(), mismatch.subject.as_ref())
            }),
            fault: mismatch.fault.clone(),
            runs: runs.map(Arc::new),
            before: Arc::clone(before.version.module),
            after: Arc::clone(after.version.module),
        }
    }

    pub(super) fn conclude(mut self, name: &str) -> FunctionReport {
        let mut report = FunctionReport::new(name, Verdict::Unchecked, None);
        if let Some((input, mismatch)) = self.found.take() {
            let (input, mismatch) =
                if self.settings.arguments.is_some() { (input, mismatch) } else { self.shrunk(input, mismatch) };
            (report.verdict, report.culprit) =
                (Verdict::Miscompile, self.chain.sides(mismatch.stage)[1].version.pass.clone());
            report.finding = Some(self.finding(&input, &mismatch));
            let launch = self.chain.interface.describe_launch(input.seed);
            report.reason = Some(mismatch.text + &launch + &self.chain.caveat(mismatch.stage));
        } else if let Some((reason, pass)) = self.doubt {
            (report.reason, report.culprit) = (Some(reason), pass);
        } else if self.has_evidence {
            report.verdict = Verdict::Agree;
        } else {
            report.reason = Some(match (self.coverage.compared, self.source_fault) {
                (0, Some(fault)) if fault.is_programs_own() => {
                    format!("the source is undefined on every input tried, as in: {fault}")
                }
                (0, Some(fault)) => fault.to_string(),
                (0, None) => "every input was set aside".into(),
                _ => "the source defines none of its outputs".into(),
            });
        }
        FunctionReport { coverage: self.coverage, ..report }
    }
}
