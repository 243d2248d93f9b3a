//! MLIR's own crash reproducer: a program that carries its pipeline as a resource.

use crate::{Flags, Source};

impl Source {
    /// If this is a reproducer: its pipeline, and the program without it, since MLIR 16 would run it unasked.
    pub fn reproducer(&self) -> Option<(Source, Flags)> {
        let text = std::str::from_utf8(&self.bytes).ok()?;
        // Only the resources are read, so the program may be in any dialect's syntax.
        let start = text.rfind("{-#")?;
        let resources = referee_ir::read(&text[start..], &self.name).ok()?.external_resources;
        let pipeline = resources.get(&("mlir_reproducer".into(), "pipeline".into()))?.as_str()?;
        let kept = text[..start + text[start..].find("external_resources")?].trim_end().trim_end_matches(',');
        let program = kept.strip_suffix("{-#").map_or_else(|| format!("{kept}\n#-}}\n"), String::from);
        Some((Source::new(&self.name, program.as_bytes()), Flags::new([format!("--pass-pipeline={pipeline}")])))
    }
}
