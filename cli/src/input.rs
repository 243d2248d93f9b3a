//! Reads programs and arguments.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use referee_diff::Argument;
use referee_ir::{Module, Position, ReadError, ReadOptions};
use referee_passes::builtin::{self, Diagnostic};
use referee_passes::{Failure, FailureKind, Flags, Source, Tool};

use crate::arguments::ReadingLimits;
use crate::error::Error;

/// The same for every file that the process reads.
static LIMITS: OnceLock<ReadingLimits> = OnceLock::new();

pub fn set_limits(limits: ReadingLimits) {
    LIMITS.get_or_init(|| limits);
}

pub fn read_options() -> ReadOptions {
    let defaults = ReadOptions::default();
    ReadOptions { max_nesting: LIMITS.get().map_or(defaults.max_nesting, |limits| limits.max_nesting), ..defaults }
}

pub fn with_read_options(mut tool: Tool) -> Tool {
    tool.reading = read_options();
    tool
}

pub fn source(path: &Path) -> Result<Source, Error> {
    let (name, mut bytes) = (if path == "-" { "<stdin>".into() } else { path.to_string_lossy() }, Vec::new());
    let mebibytes = LIMITS.get().map_or(u64::MAX, |limits| limits.max_file_size);
    let most = mebibytes.saturating_mul(1 << 20);
    let length = match path.metadata() {
        Ok(known) if known.len() > most => Ok(known.len()),
        _ if path == "-" => {
            std::io::stdin().take(most.saturating_add(1)).read_to_end(&mut bytes).map(|length| length as u64)
        }
        _ => File::open(path)
            .and_then(|file| file.take(most.saturating_add(1)).read_to_end(&mut bytes))
            .map(|length| length as u64),
    };
    if length.map_err(|cause| Error::Usage(format!("cannot read {name}: {cause}")))? > most {
        return Err(Error::Usage(format!("{name} is larger than the limit of {mebibytes} MiB; see `--max-file-size`")));
    }
    Ok(Source::new(&name, &bytes))
}

/// What a tool is told when it only reads: operations of unknown dialects are ours to judge.
pub fn reading_flags() -> Flags {
    Flags::new(["--allow-unregistered-dialect"])
}

/// A refusal is in the tool's own words. After a crash or a hang, those do not say what happened.
fn unread(source: &Source, tool: &Tool, failure: Failure) -> Error {
    if failure.kind == FailureKind::InvalidInput && !failure.messages.is_empty() {
        return Error::Refused(failure.messages);
    }
    let lines: String = failure.first_lines().flat_map(|line| ["\n  | ", line]).collect();
    Error::Refused(format!("error: {} did not read {}: {}{lines}", tool.name(), source.name, failure.summary))
}

/// The program in `source`, as `tool` reads it or else as we read and verify it.
pub fn module(source: &Source, tool: Option<&Tool>) -> Result<Module, Error> {
    match tool.filter(|tool| !tool.is_builtin()) {
        Some(tool) => tool.read(source, &reading_flags())?.map_err(|failure| unread(source, tool, failure)),
        None => builtin::read(source, &source.chunks(false)[0], &read_options()).map_err(
            |Diagnostic { position, message, .. }| {
                let position = position.unwrap_or(Position { file: source.name.clone(), line: 1, column: 1 });
                Error::Syntax { error: ReadError { position, message }, file: Box::new(source.clone()) }
            },
        ),
    }
}

pub fn arguments(words: &[String]) -> Result<Vec<Argument>, Error> {
    let array = |path: &String| {
        crate::npy::read(Path::new(path)).map_err(|cause| Error::Usage(format!("cannot read {path}: {cause}")))
    };
    words
        .iter()
        .map(|word| {
            if word.ends_with(".npy") { array(word).map(Argument::Array) } else { Ok(Argument::Literal(word.clone())) }
        })
        .collect()
}
