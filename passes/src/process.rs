//! Runs a child under limits, and leaves nothing of it behind.

use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::ToolLimits;

/// Each child leads a process group of its own, so that a wrapper script's children go with it.
static RUNNING: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<Pid>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn kill(group: Pid) {
    // It fails only if the group is gone already.
    let _ = kill_process_group(group, Signal::KILL);
}

/// Kills every running tool. While the returned guard lives no other starts or is reported, so exit holding it.
pub fn kill_running_tools() -> impl Sized {
    let groups = running();
    groups.iter().copied().for_each(kill);
    groups
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Status(ExitStatus),
    OutOfTime,
    TooMuchOutput,
}

pub(crate) struct Finished {
    pub ending: Ending,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Status(status) if status.success())
    }
}

#[cfg(target_os = "linux")]
fn restrict(child: Pid, limits: &ToolLimits) {
    use rustix::process::{Resource, Rlimit, prlimit};
    // If we are killed outright, this still ends a tool that spins. It is too generous to cut in before our own limit.
    let cores = std::thread::available_parallelism().map_or(1, |count| count.get() as u64);
    let seconds = limits.time.as_secs().checked_add(1).and_then(|seconds| seconds.checked_mul(2 * cores));
    for (resource, most) in [(Resource::Core, Some(0)), (Resource::As, limits.memory), (Resource::Cpu, seconds)] {
        if most.is_some() {
            // It fails only if the child has ended, or is held to less already.
            let _ = prlimit(Some(child), resource, Rlimit { current: most, maximum: most });
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn restrict(_: Pid, _: &ToolLimits) {}

/// LLVM writes its dumps a few bytes at a time. Waking up for each write would cost both sides more than the passes do.
struct Unhurried<R> {
    pipe: R,
    was_short: bool,
}

impl<R: Read> Read for Unhurried<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        const SHORT_READ: usize = 4096;
        if self.was_short {
            std::thread::sleep(Duration::from_micros(500));
        }
        self.pipe.read(buffer).inspect(|&length| self.was_short = length < SHORT_READ.min(buffer.len()))
    }
}

pub(crate) fn run(command: &mut Command, input: &[u8], limits: &ToolLimits) -> std::io::Result<Finished> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut groups = running();
    let mut child = command.spawn()?;
    let group = Pid::from_child(&child);
    groups.push(group);
    drop(groups);
    restrict(group, limits);

    let collect = |pipe: Option<Box<dyn Read + Send>>| {
        let mut bytes = Vec::new();
        let is_flood = pipe.is_some_and(|pipe| {
            pipe.take(limits.output).read_to_end(&mut bytes).is_ok_and(|length| length as u64 == limits.output)
        });
        if is_flood {
            kill(group);
            bytes = Vec::new();
        }
        (String::from_utf8_lossy(&bytes).into_owned(), is_flood)
    };
    let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (out_of_time, [stdout, stderr]) = std::thread::scope(|scope| {
        // A tool that stops reading has its own story to tell.
        scope.spawn(move || stdin.map(|mut pipe| pipe.write_all(input)));
        let readers = [
            scope.spawn(|| collect(stdout.map(|pipe| Box::new(pipe) as _))),
            scope.spawn(|| collect(stderr.map(|pipe| Box::new(Unhurried { pipe, was_short: false }) as _))),
        ];
        let (ended, has_ended) = mpsc::channel();
        // The child is not reaped yet, so that its group's number cannot pass to a stranger before the kill.
        scope.spawn(move || {
            ended.send(waitid(WaitId::Pid(group), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).is_ok())
        });
        let out_of_time = has_ended.recv_timeout(limits.time) == Err(RecvTimeoutError::Timeout);
        kill(group);
        (out_of_time, readers.map(|reader| reader.join().unwrap_or_default()))
    });
    running().retain(|&other| other != group);
    let status = child.wait()?;
    let ending = match () {
        () if stdout.1 || stderr.1 => Ending::TooMuchOutput,
        () if out_of_time => Ending::OutOfTime,
        () => Ending::Status(status),
    };
    Ok(Finished { ending, stdout: stdout.0, stderr: stderr.0 })
}
