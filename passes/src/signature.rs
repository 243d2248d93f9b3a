//! A description of a failure that does not depend on the machine, the run or the sizes in the program.

use crate::{Failure, FailureKind};

const FRAMES_SHOWN: usize = 3;
/// Beginnings of the names of frames that start the tool or report a crash, and do not cause it.
const REPORTING_FRAMES: &[&str] = &[
    "llvm::sys::",
    "llvm::report_",
    "llvm::llvm_unreachable",
    "SignalHandler",
    "CrashRecovery",
    "std::terminate",
    "_",
    "call_init",
    "abort",
    "raise",
    "gsignal",
    "pthread_kill",
];

/// `text` without what stands between matching `open` and `close`.
fn without_bracketed(text: &str, open: char, close: char) -> String {
    let (mut depth, mut previous) = (0usize, ' ');
    let mut is_outside = |c: char| {
        let (was_outside, is_arrow) = (depth == 0, std::mem::replace(&mut previous, c) == '-' && c == '>');
        depth = if c == close && !is_arrow { depth.saturating_sub(1) } else { depth + usize::from(c == open) };
        was_outside && depth == 0
    };
    text.chars().filter(|&c| is_outside(c)).collect()
}

/// `text` with `N` for each number or address that is no part of a name.
fn without_numbers(text: &str) -> String {
    let is_boundary = |c: char| !c.is_alphanumeric() && c != '_';
    let piece = |piece: &str| match piece.starts_with(|c: char| c.is_ascii_digit()) {
        true => format!("N{}", piece.trim_start_matches(|c| !is_boundary(c))),
        false => piece.into(),
    };
    text.split_inclusive(is_boundary).map(piece).collect()
}

/// The function of a line of a stack dump, with or without a symbolizer, less its parameters.
fn frame(line: &str) -> Option<String> {
    let (number, rest) = line.split_once(" 0x")?;
    number.split_whitespace().next()?.trim_start_matches('#').parse::<u32>().ok()?;
    let described = without_bracketed(&rest.split_once(' ')?.1.replace("(anonymous namespace)::", ""), '<', '>');
    let (head, has_parameters) = described.split_once('(').map_or((&*described, false), |(head, _)| (head, true));
    let mut words = head.split_whitespace().filter(|&word| word != "in");
    // A return type may stand before a name with parameters, and a place after one without.
    let name = if has_parameters && !head.ends_with(' ') { words.next_back() } else { words.next() }?;
    Some(name.into()).filter(|_| !name.contains('/') && !REPORTING_FRAMES.iter().any(|start| name.starts_with(start)))
}

/// The message in `summary`, without the place that it names.
fn headline(summary: &str) -> String {
    if let Some(at) = summary.find("Assertion") {
        return summary[at..].into();
    }
    let message = summary.split_once("error: ").map_or(summary, |(_, message)| message);
    let words = message.split(" See also ").next().unwrap_or(message).split(' ');
    let words: Vec<_> = words.map(|word| word.rsplit('/').next().unwrap_or(word)).collect();
    without_numbers(&without_bracketed(&words.join(" "), '<', '>'))
}

impl Failure {
    /// The message and, for a crash, the top frames that have names. Failures with the same cause share it.
    pub fn signature(&self) -> String {
        let message = match self.kind {
            FailureKind::Hang => return "the tool ran out of time".into(),
            _ if self.summary.starts_with("the tool ") => self.summary.clone(),
            _ => headline(&self.summary),
        };
        let frames: Vec<_> = self.messages.lines().filter_map(frame).take(FRAMES_SHOWN).collect();
        match self.kind == FailureKind::Crash && !frames.is_empty() {
            true => format!("{message} [{}]", frames.join(" < ")),
            false => message,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Failure, FailureKind};

    fn signature(kind: FailureKind, summary: &str, messages: &str) -> String {
        Failure { kind, pass: None, summary: summary.into(), messages: messages.into() }.signature()
    }

    #[test]
    fn a_crash_keeps_its_assertion_and_top_frames() {
        let stack = "0.\tProgram arguments: opt a.mlir
 #0 0x00007f01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/lib/libLLVM.so+0xd5856f)
 #1 0x00007f02 (/lib/libc.so.6+0x3c050)
 #2 0x00007f03 abort ./stdlib/abort.c:81:7
 #3 0x00005601 mlir::Type llvm::cast<mlir::Type, int>(int) (/bin/opt+0x2c37b83)
 #4 0x00005602 (anonymous namespace)::Fold::rewrite(mlir::Operation*) const Fold.cpp:0:0
5  opt  0x00005603 mlir::Pass::run() + 120
 #6 0x00005604 main (/bin/opt+0x1)";
        let summary = "opt: /src/llvm/Casting.h:566: To cast(From): Assertion `isa<To>(v)' failed.";
        assert_eq!(
            signature(FailureKind::Crash, summary, stack),
            "Assertion `isa<To>(v)' failed. [llvm::cast < Fold::rewrite < mlir::Pass::run]"
        );
    }

    #[test]
    fn a_diagnostic_loses_its_place_and_sizes() {
        let summary = "/a/b.mlir:13:14: error: 'arith.addf' op operand #0 must be f32, but got 'memref<8x7xf32>'";
        assert_eq!(
            signature(FailureKind::InvalidOutput, summary, ""),
            "'arith.addf' op operand #N must be f32, but got 'memref'"
        );
    }
}
