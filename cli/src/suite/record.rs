//! One line of a suite's results. Files of these merge, and serve as baselines.

use std::path::Path;

use referee_diff::{Report, Verdict};
use serde::{Deserialize, Serialize};

use crate::error::Error;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub file: String,
    /// `None` for what concerns the whole file, or a chunk of it that has no function.
    pub function: Option<String>,
    pub verdict: Verdict,
    pub culprit: Option<String>,
    pub reason: Option<String>,
    pub replay: Option<String>,
}

impl Record {
    pub fn of_file(file: &str, verdict: Verdict, reason: String) -> Record {
        Record { file: file.into(), function: None, verdict, culprit: None, reason: Some(reason), replay: None }
    }

    /// `replay` gives the command for a function with a finding.
    pub fn of_report(
        file: &str,
        report: &Report,
        replay: impl Fn(&referee_diff::FunctionReport) -> Option<String>,
    ) -> Vec<Record> {
        let functions = report.functions.iter().map(|function| Record {
            file: file.into(),
            function: Some(function.name.clone()),
            verdict: function.verdict,
            culprit: function.culprit.as_deref().map(Into::into),
            reason: function.reason.clone(),
            replay: replay(function),
        });
        let is_unlisted = |failure: &&referee_passes::Failure| {
            report.functions.iter().all(|function| function.reason.as_ref() != Some(&failure.summary))
        };
        let failures = report.failures.iter().filter(is_unlisted).map(|failure| Record {
            culprit: failure.pass.as_deref().map(Into::into),
            ..Record::of_file(file, failure.kind.into(), failure.summary.clone())
        });
        functions.chain(failures).collect()
    }

    pub fn is_finding(&self) -> bool {
        self.verdict.exit_code() == 1
    }

    /// What makes two findings the same one. Witnesses and wording may change.
    pub fn identity(&self) -> (&str, Option<&str>, Verdict, Option<&str>) {
        (&self.file, self.function.as_deref(), self.verdict, self.culprit.as_deref())
    }

    pub fn read_all(path: &Path) -> Result<Vec<Record>, Error> {
        let source = crate::input::source(path)?;
        let records = serde_json::Deserializer::from_slice(&source.bytes).into_iter();
        records
            .collect::<Result<_, _>>()
            .map_err(|cause| Error::Usage(format!("{} is not a file of results: {cause}", source.name)))
    }
}
