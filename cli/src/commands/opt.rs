//! `opt`: reads, verifies, runs the built-in passes and prints, under `mlir-opt`'s flags.

use std::path::Path;

use rayon::prelude::*;
use referee_ir::PrintOptions;
use referee_passes::builtin::{self, Pipeline};
use referee_passes::{Chunk, FailureKind, Flags};

use crate::error::{BAD_INPUT, Error};
use crate::input;
use crate::report::{self, Snippets};

#[derive(clap::Args)]
pub struct OptArguments {
    /// The program (`-` or none is standard input) and mlir-opt's flags, in any order
    #[arg(value_name = "FILE | FLAG", allow_hyphen_values = true, trailing_var_arg = true)]
    words: Vec<String>,
}

impl OptArguments {
    /// The value of the flag `name`, which is the next word unless it follows an `=`.
    fn value(&self, name: &str) -> Option<&str> {
        self.words.iter().enumerate().rev().find_map(|(at, word)| {
            match word.strip_prefix('-')?.trim_start_matches('-').strip_prefix(name)? {
                "" => Some(self.words.get(at + 1).map_or("", String::as_str)),
                rest => rest.strip_prefix('='),
            }
        })
    }

    fn has(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| !matches!(value, "false" | "0"))
    }

    fn print_options(&self) -> PrintOptions {
        PrintOptions { locations: self.has("mlir-print-debuginfo"), generic: self.has("mlir-print-op-generic") }
    }
}

pub fn opt(arguments: &OptArguments) -> Result<u8, Error> {
    if let Some(flag) = ["emit-bytecode", "verify-diagnostics"].into_iter().find(|flag| arguments.has(flag)) {
        return Err(Error::Usage(format!("`opt` does not support --{flag}")));
    }
    let flags = Flags::new(&arguments.words);
    let (files, passes): (Vec<_>, Vec<_>) =
        flags.passes.into_iter().partition(|word| word == "-" || !word.starts_with('-'));
    if let [first, second, ..] = &files[..] {
        return Err(Error::Usage(format!("`opt` reads one file, but was given `{first}` and `{second}`")));
    }
    let pipeline = Pipeline::new(&passes)?;
    let source = input::source(Path::new(files.first().map_or("-", String::as_str)))?;
    let lower = |chunk: &Chunk| {
        let module = pipeline.run(builtin::read(&source, chunk, &input::read_options())?, |_, _| {})?;
        let text = referee_ir::print(&module, &arguments.print_options());
        // The process is about to end, and freeing a large module takes a tenth of the time.
        std::mem::forget(module);
        Ok(text)
    };
    let outcomes: Vec<Result<_, builtin::Diagnostic>> =
        source.chunks(flags.split_input).par_iter().map(lower).collect();

    let mut exit_code = 0;
    for failure in outcomes.iter().filter_map(|outcome| outcome.as_ref().err()) {
        let label = failure.pass.as_ref().map_or(String::new(), |pass| format!("in --{pass}"));
        report::to_stderr(&Snippets::new([&source]).error(&failure.message, failure.position.as_ref(), &label));
        exit_code = match failure.kind {
            FailureKind::InvalidInput => BAD_INPUT,
            FailureKind::Rejected => 3,
            _ => 1,
        };
    }
    let text = outcomes.into_iter().flatten().reduce(|all, chunk| all + "// -----\n" + &chunk).unwrap_or_default();
    match arguments.value("o").filter(|&path| path != "-") {
        // A failure leaves the output file, which may be the input, as it was.
        Some(_) if exit_code != 0 => {}
        Some(path) => crate::output::write_atomically(Path::new(path), &text)
            .map_err(|cause| Error::Usage(format!("cannot write {cause}")))?,
        // The IR has no colour, and scanning it for some would be slow.
        None => crate::output::note_stdout(std::io::Write::write_all(&mut std::io::stdout(), text.as_bytes())),
    }
    Ok(exit_code)
}
