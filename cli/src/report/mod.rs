//! Reports for people and for programs.

mod html;
mod json;
mod snippets;
mod text;
mod trace;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use referee_diff::{Finding, FunctionReport};
use referee_passes::{Flags, Source, Tool};

use crate::arguments::SearchArguments;

pub use html::html;
pub use json::json;
pub use snippets::Snippets;
pub use text::text;
pub use trace::{TraceArguments, Tracer};

/// Colour is kept only on a terminal that wants it.
pub fn to_stdout(text: &str) {
    crate::output::note_stdout(anstream::stdout().write_all(text.as_bytes()));
}

pub fn to_stderr(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Text from a program or a tool, with nothing left in it that a terminal would act on.
pub fn inert(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() && !matches!(c, '\n' | '\t') { char::REPLACEMENT_CHARACTER } else { c })
        .collect()
}

/// As in "1 file" and "2 files".
pub fn counted<N: std::fmt::Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1.into() { "" } else { "s" })
}

/// What a report is about.
pub struct Context<'a> {
    /// The subcommand, its files, and the options that change what is checked.
    pub command: Vec<OsString>,
    pub sources: Vec<&'a Source>,
    pub tool: Option<&'a Tool>,
    pub flags: &'a Flags,
}

impl<'a> Context<'a> {
    pub fn of_check(
        file: &Path,
        source: &'a Source,
        tool: &'a Tool,
        flags: &'a Flags,
        search: &SearchArguments,
    ) -> Self {
        let command = ["check".into(), file.into()].into_iter().chain(search.replay_words()).collect();
        Context { command, sources: vec![source], tool: Some(tool), flags }
    }

    /// A shell command that shows `finding` again, on its witness alone.
    pub fn replay(&self, function: &FunctionReport, finding: &Finding) -> String {
        let mut words: Vec<String> = vec!["mlir-referee".into()];
        words.extend(self.command.iter().map(|word| word.to_string_lossy().into_owned()));
        words.extend(self.tool.iter().flat_map(|tool| ["--opt".into(), tool.name()]));
        words.extend(["-e".into(), function.name.clone()]);
        words.extend(function.coverage.vscales.iter().flat_map(|vscale| ["--vscale".into(), vscale.to_string()]));
        words.extend(finding.witness.iter().flat_map(|argument| ["--arg".into(), argument.value.clone()]));
        words.extend(
            finding
                .opaque_seed
                .iter()
                .filter(|_| !finding.witness.is_empty())
                .flat_map(|seed| ["--seed".into(), seed.to_string()]),
        );
        if !self.flags.passes.is_empty() && self.flags.then.is_none() {
            words.extend(["--"].into_iter().chain(self.flags.words()).map(String::from));
        }
        shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}
