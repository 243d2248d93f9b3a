//! Tests of the binary, and of the interpreter against real MLIR.

mod browser;
mod builtin;
mod cases;
mod fuzzing;
mod inputs;
mod limits;
mod planted;
mod printing;
mod scalar_ops;
mod spirv;
mod suites;
mod teaching;
mod terminal;
mod tools;

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed};

/// What a run of the binary gave: its exit code, then its output followed by its errors.
pub struct Ran {
    pub exit: Option<i32>,
    pub stdout: String,
    pub text: String,
}

pub fn binary() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mlir-referee"));
    command.env_remove("MLIR_OPT");
    command
}

/// Writes the shell script `script` as the tool `own-opt` in `folder`.
pub fn own_tool(folder: &Path, script: &str) -> Result<PathBuf, Failed> {
    let (path, script) = (folder.join("own-opt"), format!("#!/bin/sh\n{script}\n"));
    // A child writes it: a file that this process held open could still be busy when another thread runs it.
    referee_testkit::pipe("sh", &["-c", "cat >\"$0\" && chmod +x \"$0\"", &path.to_string_lossy()], &script)?;
    Ok(path)
}

impl Ran {
    pub fn of(command: &mut Command, input: &[u8]) -> Result<Ran, Failed> {
        let output = referee_testkit::feed(command, input)?;
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        Ok(Ran {
            exit: output.status.code(),
            text: format!("{stdout}{}", String::from_utf8_lossy(&output.stderr)),
            stdout,
        })
    }

    /// Fails unless it ended with `exit` and shows each of `parts`, in order.
    pub fn expect(&self, exit: i32, parts: &[impl AsRef<str>]) -> Result<(), Failed> {
        if self.exit != Some(exit) {
            return Err(format!("expected exit {exit}, got {:?}:\n{}", self.exit, self.text).into());
        }
        let mut rest = &*self.text;
        for part in parts.iter().map(AsRef::as_ref) {
            rest = rest.split_once(part).ok_or_else(|| format!("expected to see `{part}` next in:\n{}", self.text))?.1;
        }
        Ok(())
    }
}

fn main() {
    let groups = [
        browser::trials,
        builtin::trials,
        cases::trials,
        fuzzing::trials,
        inputs::trials,
        limits::trials,
        planted::trials,
        printing::trials,
        scalar_ops::trials,
        spirv::trials,
        suites::trials,
        teaching::trials,
        terminal::trials,
        tools::trials,
    ];
    libtest_mimic::run(&Arguments::from_args(), groups.iter().flat_map(|trials| trials()).collect()).exit()
}
