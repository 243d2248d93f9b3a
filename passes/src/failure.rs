//! How a tool failed.

use std::os::unix::process::ExitStatusExt;

use referee_ir::Name;

use crate::ToolLimits;
use crate::process::{Ending, Finished};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The tool refused the input before any pass.
    InvalidInput,
    /// It died on a signal, an assertion or a fatal error.
    Crash,
    Hang,
    /// A pass made IR that fails the verifier.
    InvalidOutput,
    /// A pass failed with a diagnostic.
    Rejected,
    /// It passed our limit on memory or output, which proves nothing about it.
    OverLimit,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// `None` if it came while the input was read.
    pub pass: Option<Name>,
    /// One line.
    pub summary: String,
    /// All that the tool said about it.
    pub messages: String,
}

const CRASH_SIGNS: [&str; 5] = ["Assertion", "LLVM ERROR", "UNREACHABLE", "Sanitizer", "terminate called"];

const MOST_LINES_SHOWN: usize = 40;

impl Failure {
    /// The start of the messages, for people: a stack dump can run to thousands of lines.
    pub fn first_lines(&self) -> impl Iterator<Item = &str> {
        self.messages.lines().take(MOST_LINES_SHOWN)
    }

    /// For a run that did not succeed. A plain error exit is of the kind `refusal`.
    pub(crate) fn of(
        run: &Finished,
        limits: &ToolLimits,
        pass: Option<&str>,
        messages: String,
        refusal: FailureKind,
    ) -> Failure {
        let line_with = |signs: &[&str]| {
            signs.iter().find_map(|sign| messages.lines().find(|line| line.contains(sign))).map(String::from)
        };
        let (kind, summary) = match run.ending {
            Ending::OutOfTime => {
                (FailureKind::Hang, format!("the tool ran for more than {} s", limits.time.as_secs_f64()))
            }
            Ending::TooMuchOutput => {
                (FailureKind::OverLimit, format!("the tool wrote more than the limit of {} bytes", limits.output))
            }
            Ending::Status(_) if line_with(&["LLVM ERROR: out of memory", "std::bad_alloc"]).is_some() => {
                (FailureKind::OverLimit, "the tool ran out of memory".into())
            }
            // A wrapper script reports a signal as 128 plus its number.
            Ending::Status(status) => {
                match status.signal().or(status.code().filter(|&code| code > 128).map(|code| code - 128)) {
                    Some(signal) => (
                        FailureKind::Crash,
                        line_with(&CRASH_SIGNS).unwrap_or_else(|| format!("the tool died on signal {signal}")),
                    ),
                    None => match messages
                        .lines()
                        .find(|line| line.starts_with("LLVM ERROR") || line.contains("ERROR: AddressSanitizer"))
                    {
                        Some(line) => (FailureKind::Crash, line.into()),
                        None => (
                            refusal,
                            line_with(&["error:", ""])
                                .unwrap_or_else(|| format!("the tool failed with no message ({status})")),
                        ),
                    },
                }
            }
        };
        Failure { kind, pass: pass.map(Name::from), summary, messages }
    }
}
