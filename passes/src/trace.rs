//! Runs a pipeline over a file.

mod batch;

use std::sync::Arc;

use rayon::prelude::*;
use referee_ir::{Module, PrintOptions};

use crate::dumps::{self, End, PassRun};
use crate::process::Finished;
use crate::{Chunk, Error, Failure, FailureKind, Flags, Source, Stage, Tool, builtin, stages};
pub use batch::{Attempt, Batch};

const GENERIC: [&str; 3] = ["--mlir-print-op-generic", "--mlir-print-debuginfo", "--mlir-disable-threading"];
const DUMPS: [&str; 2] = ["--mlir-print-ir-before-all", "--mlir-print-ir-after-all"];
/// With this, the dumps of each chunk follow a line that starts with [`CHUNK_START`].
const MARK_CHUNKS: [&str; 2] = ["--split-input-file", "--dump-pass-pipeline"];
const CHUNK_START: &str = "Pass Manager with ";
const CHUNK_SEPARATOR: &str = "\n// -----\n";

/// What a pipeline did to one chunk.
#[derive(Clone, Debug)]
pub struct Trace {
    /// `None` if the tool could not read the chunk.
    pub original: Option<Arc<Module>>,
    /// The passes that finished.
    pub stages: Vec<Stage>,
    pub failure: Option<Failure>,
}

fn strings(words: &[String]) -> impl Iterator<Item = &str> {
    words.iter().map(String::as_str)
}

impl Tool {
    /// Has the tool read `source`, with no pass.
    pub fn read(&self, source: &Source, flags: &Flags) -> Result<Result<Module, Failure>, Error> {
        if self.is_builtin() {
            return Ok(builtin::read(source, &source.chunks(false)[0], &self.reading).map_err(Failure::from));
        }
        let run = self.run(strings(&flags.reading).chain(GENERIC), &source.bytes)?;
        if run.succeeded() { self.parse(&run.stdout, source).map(Ok) } else { Ok(Err(self.refusal(&run, source))) }
    }

    fn refusal(&self, run: &Finished, source: &Source) -> Failure {
        Failure::of(run, &self.limits, None, Tool::diagnostics(&run.stderr, source), FailureKind::InvalidInput)
    }

    /// One trace for each chunk of `source`.
    pub fn trace(&self, source: &Source, flags: &Flags) -> Result<Vec<Trace>, Error> {
        let traces = match self.is_builtin() {
            true => builtin::trace(source, flags, &self.reading)?,
            false => self.trace_chunks(source, &source.chunks(flags.split_input), flags)?,
        };
        let Some(next) = &flags.then else { return Ok(traces) };
        traces.into_par_iter().map(|trace| self.continued(trace, source, next)).collect()
    }

    /// `trace`, and then the passes of `flags` on what it ended with.
    fn continued(&self, mut trace: Trace, source: &Source, flags: &Flags) -> Result<Trace, Error> {
        let last = trace.stages.last().map(|stage| &stage.module).or(trace.original.as_ref());
        let Some(last) = last.filter(|_| trace.failure.is_none()) else { return Ok(trace) };
        let text = referee_ir::print(last, &PrintOptions { locations: true, generic: true });
        for further in self.trace(&Source::new(&source.name, text.as_bytes()), flags)? {
            trace.stages.extend(further.stages);
            trace.failure = further.failure;
        }
        Ok(trace)
    }

    fn run_passes(&self, input: &[u8], flags: &Flags, extra: &[&str]) -> Result<Finished, Error> {
        self.run(
            strings(&flags.reading)
                .chain(strings(&flags.passes))
                .chain(GENERIC)
                .chain(DUMPS)
                .chain(extra.iter().copied()),
            input,
        )
    }

    /// All chunks go through one process. If anything fails there, each half is tried by itself.
    fn trace_chunks(&self, source: &Source, chunks: &[Chunk], flags: &Flags) -> Result<Vec<Trace>, Error> {
        let (input, marks) = (source.padded(chunks), if chunks.len() > 1 { &MARK_CHUNKS[..] } else { &[] });
        let (read, passes) = rayon::join(
            || self.run(strings(&flags.reading).chain(GENERIC).chain(marks.first().copied()), &input),
            || self.run_passes(&input, flags, marks),
        );
        let (read, passes) = (read?, passes?);
        if chunks.len() == 1 {
            return self.trace_one(source, &input, flags, &read, &passes).map(|trace| vec![trace]);
        }
        let [originals, outputs] = [&read, &passes].map(|run| run.stdout.split(CHUNK_SEPARATOR).collect::<Vec<_>>());
        let dumps: Vec<_> = passes.stderr.split(CHUNK_START).skip(1).collect();
        if read.succeeded() && passes.succeeded() && [originals.len(), outputs.len(), dumps.len()] == [chunks.len(); 3]
        {
            return (0..chunks.len())
                .map(|index| self.finished_trace(source, originals[index], dumps[index], outputs[index]))
                .collect();
        }
        let (first, second) = chunks.split_at(chunks.len() / 2);
        let (first, second) =
            rayon::join(|| self.trace_chunks(source, first, flags), || self.trace_chunks(source, second, flags));
        Ok([first?, second?].concat())
    }

    fn finished_trace(&self, source: &Source, original: &str, stderr: &str, output: &str) -> Result<Trace, Error> {
        let (parse, runs) = (|text: &str| self.parse(text, source), dumps::parse(stderr));
        let module = Arc::new(parse(original)?);
        let mut stages = stages::assemble(&module, &runs, &parse)?;
        // What the tool hands on is what counts, whatever its dumps said.
        let last_dump = runs.last().map_or(original, |run| if let End::After(text) = run.end { text } else { "" });
        let result = match output.trim() == last_dump.trim() {
            true => None,
            false if runs.is_empty() => Some(parse(output)?),
            // Some passes write their own notes to the output.
            false => parse(output).ok(),
        };
        result.iter().for_each(|result| crate::strays::restore(&mut stages, result));
        let last = stages.last().map_or(&module, |stage| &stage.module);
        if let Some(result) = result.filter(|result| result.fingerprint(&result.root) != last.fingerprint(&last.root)) {
            let pass = stages.last().map_or("pass-pipeline".into(), |stage| stage.pass.clone());
            stages.push(Stage { pass, module: Arc::new(result) });
        }
        Ok(Trace { original: Some(module), stages, failure: None })
    }

    fn trace_one(
        &self,
        source: &Source,
        input: &[u8],
        flags: &Flags,
        read: &Finished,
        passes: &Finished,
    ) -> Result<Trace, Error> {
        if !read.succeeded() {
            return Ok(Trace { original: None, stages: Vec::new(), failure: Some(self.refusal(read, source)) });
        }
        if passes.succeeded() {
            return self.finished_trace(source, &read.stdout, &passes.stderr, &passes.stdout);
        }
        let runs = dumps::parse(&passes.stderr);
        let messages = Tool::diagnostics(runs.last().map_or(&passes.stderr, |run| &run.messages), source);
        let mut failure = Failure::of(passes, &self.limits, None, messages, FailureKind::Rejected);
        if runs.is_empty() && matches!(failure.kind, FailureKind::Rejected | FailureKind::Crash) {
            return Err(Error::BadFlags { tool: self.name(), message: failure.messages });
        }
        let culprit = culprit(&runs);
        failure.pass = runs.get(culprit).map(|run| run.pass.into());
        if failure.kind == FailureKind::Rejected && self.passes_unverified(input, flags, &runs)? {
            failure.kind = FailureKind::InvalidOutput;
        }
        let parse = |text: &str| self.parse(text, source);
        let original = Arc::new(parse(&read.stdout)?);
        Ok(Trace {
            stages: stages::assemble(&original, &runs[..culprit], &parse)?,
            original: Some(original),
            failure: Some(failure),
        })
    }

    /// Whether the pipeline gets past the end of `runs` when the verifier is off.
    fn passes_unverified(&self, input: &[u8], flags: &Flags, runs: &[PassRun]) -> Result<bool, Error> {
        let rerun = self.run_passes(input, flags, &["--verify-each=0"])?;
        let reruns = dumps::parse(&rerun.stderr);
        let failed = runs.iter().position(|run| run.end == End::Failed);
        Ok(rerun.succeeded()
            || failed.map_or(reruns.len() > runs.len(), |at| {
                matches!(reruns.get(at), Some(PassRun { end: End::After(_), .. }))
            }))
    }
}

/// The first run that did not finish. If all did, the verifier or a crash came after: the last one that changed anything.
fn culprit(runs: &[PassRun]) -> usize {
    let unfinished = runs.iter().position(|run| !matches!(run.end, End::After(_)));
    unfinished
        .or(runs.iter().rposition(|run| run.end != End::After(run.before)))
        .unwrap_or(runs.len().saturating_sub(1))
}
