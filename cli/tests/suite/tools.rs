//! Tools that misbehave, played by scripts around the real one.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use libtest_mimic::{Failed, Trial};
use referee_testkit::{pipe, trial};
use tempfile::TempDir;

use crate::{Ran, binary, own_tool};

const PROGRAM: &str = "func.func @f(%x: index) -> index {
  %0 = arith.index_cast %x : index to i8
  %1 = arith.index_cast %0 : i8 to index
  return %1 : index
}";

/// A tool that reads as MLIR does, runs the passes that it is given, and then does `fault` in a pass of its own.
fn faulty_tool(fault: &str) -> Result<TempDir, Failed> {
    tool_of(&format!(
        "case \"$*\" in *after-all*) ;; *) exec mlir-opt-22 \"$@\" ;; esac\nmlir-opt-22 \"$@\" >/dev/null\n\
         printf '// -----// IR Dump Before Own (own-pass) //----- //\\nir\\n\\n' >&2\ncd \"$(dirname \"$0\")\"\n{fault}\n"
    ))
}

fn tool_of(script: &str) -> Result<TempDir, Failed> {
    let folder = tempfile::tempdir()?;
    own_tool(folder.path(), script).map(|_| folder)
}

fn check(tool: &TempDir, arguments: &[&str]) -> Command {
    let mut command = binary();
    command.args(["check", "-", "--opt"]).arg(tool.path().join("own-opt")).args(arguments);
    command
}

/// Waits for `condition`, far longer than it should take.
fn eventually(what: &str, condition: impl Fn() -> bool) -> Result<(), Failed> {
    for _ in 0..1200 {
        if condition() {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    Err(format!("it never happened that {what}").into())
}

const SLEEPING_CHILD: &str = "sleep 600 & echo $! >child; wait";

fn child_is_gone(tool: &TempDir) -> Result<(), Failed> {
    let status = Path::new("/proc").join(std::fs::read_to_string(tool.path().join("child"))?.trim()).join("status");
    eventually("the tool's child ended", || {
        std::fs::read_to_string(&status).map_or(true, |text| text.contains("zombie"))
    })
}

fn a_hang_names_the_pass_and_leaves_no_child() -> Result<(), Failed> {
    let tool = faulty_tool(SLEEPING_CHILD)?;
    Ran::of(&mut check(&tool, &["--tool-time", "8", "--", "--cse"]), PROGRAM.as_bytes())?
        .expect(1, &["verdict: hang in --own-pass"])?;
    child_is_gone(&tool)
}

fn an_interrupt_leaves_no_child() -> Result<(), Failed> {
    let tool = faulty_tool(SLEEPING_CHILD)?;
    std::fs::write(tool.path().join("f.mlir"), PROGRAM)?;
    let input = Stdio::from(std::fs::File::open(tool.path().join("f.mlir"))?);
    let mut running = check(&tool, &["--tool-time", "600", "--", "--cse"])
        .env("PATH", referee_testkit::path())
        .stdin(input)
        .spawn()?;
    eventually("the tool started", || std::fs::read(tool.path().join("child")).is_ok_and(|pid| !pid.is_empty()))?;
    pipe("sh", &["-c", "kill -INT $0", &running.id().to_string()], "")?;
    assert_eq!(running.wait()?.code(), Some(130));
    child_is_gone(&tool)
}

fn stages_before_a_crash_are_still_checked() -> Result<(), Failed> {
    let tool = faulty_tool("kill -SEGV $$")?;
    Ran::of(&mut check(&tool, &["--", "--cse"]), PROGRAM.as_bytes())?
        .expect(1, &["signal 11", "verdict: crash in --own-pass"])?;
    let ran = Ran::of(&mut check(&tool, &["--", "--canonicalize"]), PROGRAM.as_bytes())?;
    ran.expect(
        1,
        &["--canonicalize changes the meaning of @f", "crash: --own-pass", "verdict: miscompile in --canonicalize"],
    )
}

fn a_crash_in_reading_is_told_briefly() -> Result<(), Failed> {
    let tool = tool_of("printf '\\033]0;title\\007\\n' >&2; seq -f 'frame %g' 5000 >&2; kill -SEGV $$")?;
    let ran = Ran::of(binary().args(["run", "-", "--opt"]).arg(tool.path().join("own-opt")), PROGRAM.as_bytes())?;
    ran.expect(2, &["own-opt did not read", "signal 11", "\u{fffd}]0;title", "frame 1\n"])?;
    if ran.text.contains("frame 5000") { Err("the whole dump is shown".into()) } else { Ok(()) }
}

fn bad_usage_is_no_verdict() -> Result<(), Failed> {
    let run = |arguments: &[&str]| Ran::of(binary().args(["check", "-"]).args(arguments), PROGRAM.as_bytes());
    run(&["--opt", "no-such-opt", "--", "--cse"])?.expect(2, &["cannot run `no-such-opt`"])?;
    run(&["--opt", "true", "--", "--cse"])?.expect(2, &["printed no IR"])?;
    run(&["--opt", "mlir-opt-22", "--", "--no-such-pass"])?
        .expect(2, &["does not accept these flags", "no-such-pass"])?;
    run(&["--opt", "mlir-opt-22", "--", "--cse=size=2"])?.expect(2, &["no such option size"])?;
    run(&["--opt", "mlir-opt-22"])?.expect(2, &["there is no pass to check"])
}

pub fn trials() -> Vec<Trial> {
    let tool = &["mlir-opt-22"];
    vec![
        trial("tools::a_hang_names_the_pass_and_leaves_no_child", tool, a_hang_names_the_pass_and_leaves_no_child),
        trial("tools::an_interrupt_leaves_no_child", tool, an_interrupt_leaves_no_child),
        trial("tools::stages_before_a_crash_are_still_checked", tool, stages_before_a_crash_are_still_checked),
        trial("tools::a_crash_in_reading_is_told_briefly", &[], a_crash_in_reading_is_told_briefly),
        trial("tools::bad_usage_is_no_verdict", tool, bad_usage_is_no_verdict),
    ]
}
