//! Runs one pipeline over many programs, of which any may be invalid or make the tool fail.

use std::collections::VecDeque;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::{CHUNK_SEPARATOR, CHUNK_START, GENERIC, MARK_CHUNKS, Trace, strings};
use crate::dumps::{self, End};
use crate::process::{Ending, Finished};
use crate::{Error, Failure, FailureKind, Flags, Source, Tool};

/// The wait status of a plain exit with an error.
const ERROR_EXIT: i32 = 1 << 8;

/// Yields an [`Attempt`] for each program that the tool can read, in order.
///
/// One process reads them all and one runs the passes. Another starts only when that has died and more are asked for.
pub struct Batch<'a> {
    tool: &'a Tool,
    flags: &'a Flags,
    programs: &'a [String],
    /// The programs that no pass has met yet, each with the run that read it.
    waiting: VecDeque<(usize, Finished)>,
    ready: VecDeque<Attempt<'a>>,
}

/// What the tool wrote about one program. Nothing is parsed until it is asked for.
pub struct Attempt<'a> {
    /// The program's place in the batch.
    pub index: usize,
    tool: &'a Tool,
    flags: &'a Flags,
    program: &'a str,
    read: Finished,
    passes: Finished,
}

fn exited(status: i32, stdout: &str, stderr: &str) -> Finished {
    Finished { ending: Ending::Status(ExitStatus::from_raw(status)), stdout: stdout.into(), stderr: stderr.into() }
}

fn has_died(run: &Finished) -> bool {
    !matches!(run.ending, Ending::Status(status) if matches!(status.code(), Some(0 | 1)))
}

/// The output for each of `count` chunks, which is blank for one that failed. `None` if the tool did not get through.
fn outputs(run: &Finished, count: usize) -> Option<Vec<&str>> {
    let marker = CHUNK_SEPARATOR.trim_start();
    let starts_line = |&(at, _): &(usize, &str)| at == 0 || run.stdout[..at].ends_with('\n');
    let ends = run.stdout.match_indices(marker).filter(starts_line).map(|(at, _)| at).chain([run.stdout.len()]);
    let parts = ends.scan(0, |start, end| Some(&run.stdout[std::mem::replace(start, end + marker.len())..end]));
    Some(parts.collect::<Vec<_>>()).filter(|parts| parts.len() == count && !has_died(run))
}

/// The run on one chunk that the tool survived. If it died on a later one, the chunk's output is lost.
fn survived(original: &str, stderr: &str, output: Option<&str>) -> Finished {
    let last_dump = || match dumps::parse(stderr).last().map(|run| &run.end) {
        _ if stderr.contains("error: ") => "",
        Some(End::After(text)) => text,
        Some(_) => "",
        None => original,
    };
    let output = output.unwrap_or_else(last_dump);
    exited(if output.trim().is_empty() { ERROR_EXIT } else { 0 }, output, stderr)
}

impl Tool {
    /// Each of `programs` is the text of one chunk.
    pub fn batch<'a>(&'a self, programs: &'a [String], flags: &'a Flags) -> Result<Batch<'a>, Error> {
        let mut batch = Batch { tool: self, flags, programs, waiting: VecDeque::new(), ready: VecDeque::new() };
        if self.is_builtin() {
            // These passes need no process, and run when a trace is asked for.
            for index in 0..programs.len() {
                batch.waiting.push_back((index, exited(0, "", "")));
                batch.finish_next(exited(0, "", ""));
            }
        } else {
            batch.read(&(0..programs.len()).collect::<Vec<_>>())?;
        }
        Ok(batch)
    }
}

impl<'a> Batch<'a> {
    /// Has `tool` run the passes, such as the same one under other limits.
    pub fn continued_by(self, tool: &'a Tool) -> Batch<'a> {
        Batch { tool, ..self }
    }

    /// How many attempts are still to come.
    pub fn remaining(&self) -> usize {
        self.waiting.len() + self.ready.len()
    }

    fn joined(&self, indices: impl Iterator<Item = usize>) -> Vec<u8> {
        indices.map(|index| &*self.programs[index]).collect::<Vec<_>>().join(CHUNK_SEPARATOR).into_bytes()
    }

    fn read(&mut self, indices: &[usize]) -> Result<(), Error> {
        if indices.is_empty() {
            return Ok(());
        }
        let arguments = strings(&self.flags.reading).chain(GENERIC).chain([MARK_CHUNKS[0]]);
        let run = self.tool.run(arguments, &self.joined(indices.iter().copied()))?;
        match (outputs(&run, indices.len()), indices) {
            (Some(texts), _) => {
                let valid = indices.iter().zip(texts).filter(|(_, text)| !text.trim().is_empty());
                self.waiting.extend(valid.map(|(&index, text)| (index, exited(0, text, ""))));
            }
            (None, &[index]) => self.waiting.push_back((index, run)),
            (None, _) => indices.chunks(indices.len().div_ceil(2)).try_for_each(|half| self.read(half))?,
        }
        Ok(())
    }

    fn finish_next(&mut self, passes: Finished) {
        let Batch { tool, flags, programs, .. } = *self;
        let attempt = |(index, read)| Attempt { index, tool, flags, program: &programs[index], read, passes };
        self.ready.extend(self.waiting.pop_front().map(attempt));
    }

    /// Makes at least one attempt ready.
    fn run_passes(&mut self) -> Result<(), Error> {
        let count = self.waiting.iter().take_while(|(_, read)| read.succeeded()).count();
        if count == 0 {
            self.finish_next(exited(ERROR_EXIT, "", ""));
            return Ok(());
        }
        let input = self.joined(self.waiting.iter().take(count).map(|(index, _)| *index));
        let run = self.tool.run_passes(&input, self.flags, &MARK_CHUNKS)?;
        let (dumps, outputs) = (run.stderr.split(CHUNK_START).skip(1).collect::<Vec<_>>(), outputs(&run, count));
        let is_aligned = if outputs.is_some() { dumps.len() == count } else { has_died(&run) && dumps.len() <= count };
        let Some(last) = dumps.len().checked_sub(1).filter(|_| is_aligned) else {
            let alone = self.tool.run_passes(self.programs[self.waiting[0].0].as_bytes(), self.flags, &[])?;
            self.finish_next(alone);
            return Ok(());
        };
        for (at, stderr) in dumps.iter().enumerate().take(if outputs.is_some() { count } else { last }) {
            let output = outputs.as_ref().map(|outputs| outputs[at]);
            self.finish_next(survived(&self.waiting[0].1.stdout, stderr, output));
        }
        // Time and output are limited for a whole process, so only a program that had one to itself is blamed for them.
        if outputs.is_none() && (last == 0 || matches!(run.ending, Ending::Status(_))) {
            self.finish_next(Finished { ending: run.ending, ..exited(0, "", dumps[last]) });
        }
        Ok(())
    }
}

impl<'a> Iterator for Batch<'a> {
    type Item = Result<Attempt<'a>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ready.is_empty()
            && !self.waiting.is_empty()
            && let Err(error) = self.run_passes()
        {
            self.waiting.clear();
            return Some(Err(error));
        }
        self.ready.pop_front().map(Ok)
    }
}

impl Attempt<'_> {
    /// How the tool failed, as far as is known without a further run: the pass is left open, and invalid output
    /// counts as a rejection.
    pub fn rough_failure(&self) -> Option<Failure> {
        if self.tool.is_builtin() {
            return self.trace().ok()?.failure;
        }
        let run = [&self.read, &self.passes].into_iter().find(|run| !run.succeeded())?;
        let messages = dumps::parse(&run.stderr).pop().map_or_else(|| run.stderr.clone(), |last| last.messages);
        Some(Failure::of(run, &self.tool.limits, None, messages, FailureKind::Rejected))
    }

    pub fn trace(&self) -> Result<Trace, Error> {
        let source = Source::new("<program>", self.program.as_bytes());
        if self.tool.is_builtin() {
            return self.tool.trace(&source, self.flags)?.pop().ok_or(Error::NoOutput { tool: self.tool.name() });
        }
        self.tool.trace_one(&source, &source.bytes, self.flags, &self.read, &self.passes)
    }
}
