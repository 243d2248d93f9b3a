//! What went wrong in a pipeline, in the terms by which two findings count as the same.

use std::fmt;
use std::sync::Arc;

use referee_ir::{Module, Name};
use referee_passes::{Failure, FailureKind, Flags, Source, Tool, Trace};

use crate::{BadArgument, FunctionReport, Report, Settings, Verdict};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Tool(#[from] referee_passes::Error),
    #[error(transparent)]
    Argument(#[from] BadArgument),
    #[error("cannot write the result: {0}")]
    Save(#[from] std::io::Error),
    #[error("the {0} does not show again when the program is printed and read back, so it cannot be reduced")]
    Fleeting(Symptom),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symptom {
    pub verdict: Verdict,
    pub pass: Option<Name>,
    /// For a failure of the tool.
    pub signature: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Evidence {
    Miscompile(Box<FunctionReport>),
    Failure(Failure),
}

/// A symptom in one program.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub symptom: Symptom,
    pub evidence: Evidence,
    /// The program as the tool read it; `None` if it died reading.
    pub program: Option<Arc<Module>>,
    /// The program just before the pass at fault.
    pub before: Option<Arc<Module>>,
}

/// A check of a file.
#[derive(Clone, Debug, Default)]
pub struct Examination {
    pub report: Report,
    /// The gravest first.
    pub sightings: Vec<Sighting>,
    /// Each chunk that the tool could read.
    pub programs: Vec<Arc<Module>>,
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict)?;
        self.pass.iter().try_for_each(|pass| write!(f, " in --{pass}"))
    }
}

impl Sighting {
    /// `None` unless the tool failed in a way that says something about it.
    pub(crate) fn of_failure(trace: &Trace) -> Option<Sighting> {
        let failure = trace.failure.as_ref()?;
        (!matches!(failure.kind, FailureKind::InvalidInput | FailureKind::OverLimit)).then(|| Sighting {
            symptom: Symptom {
                verdict: failure.kind.into(),
                pass: failure.pass.clone(),
                signature: Some(failure.signature()),
            },
            evidence: Evidence::Failure(failure.clone()),
            program: trace.original.clone(),
            before: trace.stages.last().map(|stage| &stage.module).or(trace.original.as_ref()).cloned(),
        })
    }

    fn of_function(trace: &Trace, function: &FunctionReport) -> Option<Sighting> {
        Some(Sighting {
            before: Some(function.finding.as_ref()?.before.clone()),
            symptom: Symptom { verdict: function.verdict, pass: function.culprit.clone(), signature: None },
            evidence: Evidence::Miscompile(Box::new(function.clone())),
            program: trace.original.clone(),
        })
    }

    /// The wrong value, or the tool's message.
    pub fn effect(&self) -> &str {
        match &self.evidence {
            Evidence::Miscompile(function) => function.reason.as_deref().unwrap_or_default(),
            Evidence::Failure(_) => self.symptom.signature.as_deref().unwrap_or_default(),
        }
    }

    /// The function that is miscompiled, and a literal for each argument of its witness.
    pub fn witness(&self) -> Option<(&str, Vec<&str>)> {
        let Evidence::Miscompile(function) = &self.evidence else { return None };
        Some((&function.name, function.finding.as_ref()?.witness.iter().map(|argument| &*argument.value).collect()))
    }

    /// The witness as a call, such as `@f(1, -2)`.
    pub fn call(&self) -> Option<String> {
        self.witness().map(|(function, arguments)| format!("@{function}({})", arguments.join(", ")))
    }
}

impl Examination {
    pub fn of(tool: &Tool, source: &Source, flags: &Flags, settings: &Settings) -> Result<Examination, Error> {
        Ok(Examination::of_traces(&tool.trace(source, flags)?, flags, settings)?)
    }

    pub fn of_traces(traces: &[Trace], flags: &Flags, settings: &Settings) -> Result<Examination, BadArgument> {
        let (mut all, mut refusals) = (Examination::default(), Vec::new());
        for trace in traces {
            // A function that was asked for by name need not be in every chunk.
            let Ok(report) = crate::check(std::slice::from_ref(trace), flags, settings).map_err(|it| refusals.push(it))
            else {
                continue;
            };
            all.sightings.extend(report.functions.iter().filter_map(|it| Sighting::of_function(trace, it)));
            all.sightings.extend(Sighting::of_failure(trace));
            all.programs.extend(trace.original.clone());
            all.report.functions.extend(report.functions);
            all.report.failures.extend(report.failures);
        }
        all.sightings.sort_by_key(|sighting| std::cmp::Reverse(sighting.symptom.verdict));
        if refusals.len() == traces.len() { refusals.pop().map_or(Ok(all), Err) } else { Ok(all) }
    }
}
