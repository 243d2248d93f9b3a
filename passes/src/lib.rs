//! Runs a pipeline in any `*-opt` tool, and collects the IR after each pass or how the pass failed.
//!
//! Input goes to the tool on its standard input and stages come back on its error stream, so no file is written.

pub mod builtin;
mod dumps;
mod failure;
mod flags;
mod process;
mod reproducer;
mod run_lines;
mod signature;
mod source;
mod stages;
mod strays;
mod tool;
mod trace;

pub use failure::{Failure, FailureKind};
pub use flags::Flags;
pub use process::kill_running_tools;
pub use run_lines::run_lines;
pub use source::{Chunk, Source};
pub use stages::Stage;
pub use tool::{Tool, ToolLimits};
pub use trace::{Attempt, Batch, Trace};

/// Trouble with the tool or its flags, which says nothing about any pass.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no mlir-opt was found: put one on the PATH, set MLIR_OPT, or name one with `--opt`")]
    NoTool,
    #[error("cannot run `{tool}`: {cause}")]
    CannotRun { tool: String, cause: std::io::Error },
    #[error("`{tool}` does not accept these flags:\n{message}")]
    BadFlags { tool: String, message: String },
    #[error("cannot read what `{tool}` printed: {cause}")]
    BadOutput { tool: String, cause: referee_ir::ReadError },
    #[error("`{tool}` printed no IR, so it does not seem to be an MLIR opt tool")]
    NoOutput { tool: String },
}
