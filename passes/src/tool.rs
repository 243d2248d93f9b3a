//! An `*-opt` tool: finding it, and having it read and print IR.

use std::ffi::OsString;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use referee_ir::dialects::versions::needs_release;
use referee_ir::{Module, Position, PrintOptions, ReadOptions, Release};

use crate::process::{self, Finished};
use crate::{Error, Flags, Source, builtin};

/// What the tool calls its standard input, and a chunk of that before MLIR 22.
const STDIN: &str = "<stdin>";
const CHUNK_OF_STDIN: &str = "within split at <stdin>:";

#[derive(Clone, Copy, Debug)]
pub struct ToolLimits {
    /// For one run of the tool.
    pub time: Duration,
    /// Bytes of address space. A tool built with a sanitizer needs `None`.
    pub memory: Option<u64>,
    /// Bytes on each of its output streams.
    pub output: u64,
}

impl Default for ToolLimits {
    fn default() -> Self {
        ToolLimits { time: Duration::from_secs(30), memory: Some(16 << 30), output: 1 << 30 }
    }
}

#[derive(Clone)]
pub struct Tool {
    program: OsString,
    pub limits: ToolLimits,
    pub reading: ReadOptions,
    release: OnceLock<Option<Release>>,
}

impl Tool {
    /// A path, or a name on the `PATH`, or `builtin` for our own passes.
    pub fn new(program: impl Into<OsString>, limits: ToolLimits) -> Tool {
        Tool { program: program.into(), limits, reading: ReadOptions::default(), release: OnceLock::new() }
    }

    /// `$MLIR_OPT`, else `mlir-opt`, else the newest `mlir-opt-NN` on the `PATH`. Never the built-in passes.
    pub fn find(limits: ToolLimits) -> Result<Tool, Error> {
        let named = std::env::var_os("MLIR_OPT").filter(|name| !name.is_empty() && name != builtin::NAME);
        named
            .or_else(|| Tool::installed().pop().map(Into::into))
            .map(|program| Tool::new(program, limits))
            .ok_or(Error::NoTool)
    }

    /// The names of each `mlir-opt-NN` on the `PATH` from oldest to newest, then `mlir-opt` itself.
    pub fn installed() -> Vec<String> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let entries = std::env::split_paths(&path).filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let ranked = entries.filter_map(|entry| {
            let name = entry.file_name().into_string().ok()?;
            Some((if name == "mlir-opt" { u32::MAX } else { name.strip_prefix("mlir-opt-")?.parse().ok()? }, name))
        });
        ranked.collect::<std::collections::BTreeMap<_, _>>().into_values().collect()
    }

    /// The same tool, given no more than `time` for a run.
    pub fn hurried(&self, time: Duration) -> Tool {
        Tool { limits: ToolLimits { time: time.min(self.limits.time), ..self.limits }, ..self.clone() }
    }

    pub fn name(&self) -> String {
        self.program.to_string_lossy().into_owned()
    }

    /// Whether this stands for the built-in passes, which need no process.
    pub fn is_builtin(&self) -> bool {
        self.program == builtin::NAME
    }

    pub(crate) fn run<'a>(
        &self,
        arguments: impl IntoIterator<Item = &'a str>,
        input: &[u8],
    ) -> Result<Finished, Error> {
        process::run(Command::new(&self.program).args(arguments), input, &self.limits)
            .map_err(|cause| Error::CannotRun { tool: self.name(), cause })
    }

    /// The MLIR release that the tool says it is built on.
    pub fn release(&self) -> Option<Release> {
        if self.is_builtin() {
            return None;
        }
        *self.release.get_or_init(|| {
            let banner = self.run(["--version"], &[]).ok()?.stdout;
            banner.split("LLVM version ").nth(1)?.split('.').next()?.parse().ok().map(Release)
        })
    }

    /// Reads generic form that the tool printed for `source`, and points its locations back there.
    pub(crate) fn parse(&self, text: &str, source: &Source) -> Result<Module, Error> {
        if !text.contains('"') {
            return Err(Error::NoOutput { tool: self.name() });
        }
        let options = ReadOptions { implicit_module: false, exact_decimals: true, ..self.reading.clone() };
        let mut module = referee_ir::read_with(text, "<output>", &options)
            .map_err(|cause| Error::BadOutput { tool: self.name(), cause })?;
        module.change_positions(|position| {
            let chunk_line = || position.file.strip_prefix(CHUNK_OF_STDIN)?.split(' ').next()?.parse::<u32>().ok();
            match if &*position.file == STDIN { Some(1) } else { chunk_line() } {
                Some(first) => Position {
                    file: source.name.clone(),
                    line: (position.line + first).saturating_sub(1),
                    column: position.column,
                },
                None => position.clone(),
            }
        });
        module.release = if needs_release(&module) { self.release() } else { None };
        Ok(module)
    }

    /// The tool's diagnostics, with its name for the input replaced by ours.
    pub(crate) fn diagnostics(text: &str, source: &Source) -> String {
        text.trim().replace(STDIN, &source.name)
    }

    /// `module` in the tool's custom syntax; `None` if the tool will not have it.
    pub fn print_custom(&self, module: &Module, flags: &Flags) -> Option<String> {
        let text = referee_ir::print(module, &PrintOptions { generic: !self.is_builtin(), ..PrintOptions::default() });
        if self.is_builtin() {
            return Some(text);
        }
        let run = self
            .run(flags.reading.iter().map(String::as_str).chain(["--mlir-print-local-scope"]), text.as_bytes())
            .ok()?;
        run.succeeded().then_some(run.stdout)
    }
}
