//! Reads programs and arguments.

use std::io::Read;
use std::path::Path;

use referee_diff::Argument;
use referee_ir::Module;
use referee_passes::{Flags, Source, Tool};

use crate::error::Error;

pub fn source(path: &Path) -> Result<Source, Error> {
    let (name, mut bytes) = (path.to_string_lossy(), Vec::new());
    let outcome = if name == "-" {
        std::io::stdin().read_to_end(&mut bytes).map(drop)
    } else {
        std::fs::read(path).map(|read| bytes = read)
    };
    outcome.map_err(|cause| Error::Usage(format!("cannot read {name}: {cause}")))?;
    Ok(Source::new(if name == "-" { "<stdin>" } else { &name }, &bytes))
}

/// What a tool is told when it only reads: operations of unknown dialects are ours to judge.
pub fn reading_flags() -> Flags {
    Flags::new(["--allow-unregistered-dialect"])
}

/// The program in `source`, as `tool` reads it or else as we do.
pub fn module(source: &Source, tool: Option<&Tool>) -> Result<Module, Error> {
    match tool {
        Some(tool) => tool.read(source, &reading_flags())?.map_err(|failure| {
            Error::Refused(if failure.messages.is_empty() { failure.summary } else { failure.messages })
        }),
        None => referee_ir::read(&String::from_utf8_lossy(&source.bytes), &source.name)
            .map_err(|error| Error::Syntax { error, file: Box::new(source.clone()) }),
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
