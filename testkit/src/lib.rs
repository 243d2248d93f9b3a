//! Finds the real MLIR tools that the tests compare against.
//!
//! A test whose tools are missing is ignored, unless `REQUIRE_MLIR` is set: then it runs, and fails.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use libtest_mimic::{Failed, Trial};

/// Lowers every dialect that `mlir-runner` cannot take.
const TO_LLVM: &str = "--pass-pipeline=builtin.module(one-shot-bufferize{bufferize-function-boundaries},convert-linalg-to-loops,convert-vector-to-scf,\
    expand-strided-metadata,func.func(affine-expand-index-ops),lower-affine,convert-scf-to-cf,arith-expand,convert-complex-to-standard,convert-vector-to-llvm,\
    convert-to-llvm,reconcile-unrealized-casts)";

/// `scripts/install-mlir` gets these only where there is micromamba, so `REQUIRE_MLIR` does not ask for them.
const NOT_IN_DEBIAN: [&str; 2] = ["mlir-opt-17", "mlir-opt-21"];

/// The `PATH`, and the folder that `scripts/install-mlir` fills.
pub fn path() -> OsString {
    let home =
        std::env::var_os("MLIR_HOME").map(PathBuf::from).or(std::env::home_dir().map(|home| home.join(".cache/mlir")));
    let folders = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(std::env::split_paths(&folders).chain(home.map(|home| home.join("bin")))).unwrap_or(folders)
}

pub fn find(tool: &str) -> Option<PathBuf> {
    std::env::split_paths(&path()).map(|folder| folder.join(tool)).find(|file| file.is_file())
}

/// A test that needs these tools.
pub fn trial(
    name: impl Into<String>,
    tools: &[&str],
    test: impl FnOnce() -> Result<(), Failed> + Send + 'static,
) -> Trial {
    let may_be_missing = |tool| std::env::var_os("REQUIRE_MLIR").is_none() || NOT_IN_DEBIAN.contains(tool);
    Trial::test(name, test).with_ignored_flag(tools.iter().any(|tool| find(tool).is_none() && may_be_missing(tool)))
}

/// Runs `command` with the tools on its `PATH` and `input` on its standard input.
pub fn feed(command: &mut Command, input: &[u8]) -> Result<Output, Failed> {
    let spawned =
        command.env("PATH", path()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = spawned.map_err(|cause| format!("cannot run {command:?}: {cause}"))?;
    let stdin = child.stdin.take();
    Ok(std::thread::scope(|scope| {
        scope.spawn(|| stdin.map(|mut pipe| pipe.write_all(input)));
        child.wait_with_output()
    })?)
}

/// What `tool` prints for `input`. It must succeed.
pub fn pipe(tool: &str, arguments: &[&str], input: &str) -> Result<String, Failed> {
    let output = feed(Command::new(tool).args(arguments), input.as_bytes())?;
    if !output.status.success() {
        return Err(format!("{tool} {arguments:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The tools that [`jit`] needs.
pub const JIT: [&str; 2] = ["mlir-opt-22", "mlir-runner-22"];

/// What `@main` prints when MLIR 22 compiles and runs it, after the passes in `first`.
pub fn jit(program: &str, first: &[&str]) -> Result<String, Failed> {
    let prepared = if first.is_empty() { program.into() } else { pipe(JIT[0], first, program)? };
    let runner = find(JIT[1]).ok_or("mlir-runner-22 is not installed")?.canonicalize()?;
    let library = |name: &str| runner.with_file_name(format!("../lib/libmlir_{name}.so")).display().to_string();
    let libraries = format!("--shared-libs={},{}", library("runner_utils"), library("c_runner_utils"));
    pipe(JIT[1], &["--entry-point-result=void", &libraries], &pipe(JIT[0], &[TO_LLVM], &prepared)?)
}
