//! What `triage` and `reduce` are about: a program with flags, with RUN lines, or in a crash reproducer.

use std::path::Path;

use referee_diff::{Examination, Settings};
use referee_passes::{Flags, Source, Tool};

use crate::arguments::SearchArguments;
use crate::error::Error;
use crate::pipeline::Checker;

pub struct Subject {
    pub source: Source,
    pub flags: Flags,
}

impl Subject {
    /// One for each pipeline, and at least one. Flags that are `given` win over those in the file.
    pub fn load(file: &Path, given: &[String]) -> Result<Vec<Subject>, Error> {
        let (source, given) = (crate::input::source(file)?, Flags::new(given));
        let subjects = match source.reproducer() {
            Some((source, own)) if given.passes.is_empty() => {
                vec![Subject { source, flags: Flags { passes: own.passes, ..given } }]
            }
            Some((source, _)) => vec![Subject { source, flags: given }],
            None if given.passes.is_empty() => referee_passes::run_lines(&source)
                .into_iter()
                .map(|flags| Subject { source: source.without_expected_errors(flags.split_input), flags })
                .collect(),
            None => vec![Subject { source, flags: given }],
        };
        let advice = "give the tool's flags after `--`, or a file with a RUN line, or a crash reproducer";
        if subjects.is_empty() { Err(Error::Usage(format!("there is no pass to run: {advice}"))) } else { Ok(subjects) }
    }

    pub fn examine(
        &self,
        tool: &Tool,
        settings: &Settings,
        search: &SearchArguments,
    ) -> Result<Examination, referee_diff::Error> {
        let checker = Checker { tool, settings, mutations: &search.mutate };
        Ok(Examination::of_traces(&checker.trace(&self.source, &self.flags)?, &self.flags, settings)?)
    }
}
