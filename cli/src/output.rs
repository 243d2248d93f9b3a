//! Output that is not lost unnoticed.

use std::io::{ErrorKind, Write};
use std::path::Path;
use std::sync::OnceLock;

use crate::error::Error;

static STDOUT_FAILURE: OnceLock<std::io::Error> = OnceLock::new();

/// Takes the outcome of a write to standard output. A closed pipe is the reader's choice, and no error.
pub fn note_stdout(outcome: std::io::Result<()>) {
    if let Some(cause) = outcome.err().filter(|cause| cause.kind() != ErrorKind::BrokenPipe) {
        STDOUT_FAILURE.get_or_init(|| cause);
    }
}

/// Fails if some of the standard output was lost, as on a full disk.
pub fn finish_stdout() -> Result<(), Error> {
    note_stdout(std::io::stdout().flush());
    STDOUT_FAILURE.get().map_or(Ok(()), |cause| Err(Error::Usage(format!("cannot write the output: {cause}"))))
}

/// A kill at any moment leaves the old content or the new.
pub fn write_atomically(path: &Path, text: &str) -> std::io::Result<()> {
    let write = || {
        // A device or a pipe cannot be replaced, and a link stands for its target.
        if path.metadata().is_ok_and(|known| !known.is_file()) {
            return std::fs::write(path, text);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let permissions =
            path.metadata().map_or(std::os::unix::fs::PermissionsExt::from_mode(0o666), |it| it.permissions());
        let mut file = tempfile::Builder::new().permissions(permissions).tempfile_in(path.parent().unwrap_or(&path))?;
        file.write_all(text.as_bytes())?;
        file.persist(&path).map(drop).map_err(Into::into)
    };
    write().map_err(|cause: std::io::Error| std::io::Error::new(cause.kind(), format!("{}: {cause}", path.display())))
}
