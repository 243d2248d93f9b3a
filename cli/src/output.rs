//! Writes files so that a kill at any moment leaves the old content or the new.

use std::io::Write;
use std::path::Path;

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
