//! Trouble that ends a command with no verdict.

use referee_ir::ReadError;
use referee_passes::Source;

use crate::report::{self, Snippets};

pub const BAD_INPUT: u8 = 2;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error(transparent)]
    Tool(#[from] referee_passes::Error),
    #[error(transparent)]
    Argument(#[from] referee_diff::BadArgument),
    #[error(transparent)]
    Finding(#[from] referee_diff::Error),
    #[error("{error}")]
    Syntax { error: ReadError, file: Box<Source> },
    /// The tool's own diagnostics.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    /// Writes the error, and returns the exit code.
    pub fn report(&self) -> u8 {
        report::to_stderr(&match self {
            Error::Syntax { error, file } => Snippets::new([&**file]).error(&error.message, Some(&error.position), ""),
            Error::Refused(diagnostics) => report::inert(&format!("{diagnostics}\n")),
            other => Snippets::new([]).error(&other.to_string(), None, ""),
        });
        BAD_INPUT
    }
}
