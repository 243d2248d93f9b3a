//! `suite`, on the lit tests under `tests/lit`.

use std::process::Command;

use libtest_mimic::{Failed, Trial};
use referee_testkit::trial;

use crate::{Ran, binary};

const LIT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lit");

fn suite(arguments: &[&str]) -> Result<Ran, Failed> {
    Ran::of(binary().args(["suite", LIT, "--opt", "mlir-opt-22"]).args(arguments), b"")
}

fn findings_fail_it_unless_in_the_baseline() -> Result<(), Failed> {
    let summary = [
        "wrong.mlir @low_byte: miscompile in --canonicalize",
        "1  the tool does not accept the flags",
        "3 files: 1 miscompile, 1 unchecked, 1 agree",
    ];
    suite(&[])?.expect(1, &summary)?;
    suite(&["--format", "junit"])?.expect(1, &["<testcase name=\"low_byte\"", "<failure"])?;
    let baseline = tempfile::NamedTempFile::new()?;
    std::fs::write(&baseline, suite(&["--format", "jsonl"])?.stdout)?;
    suite(&["--baseline", &baseline.path().to_string_lossy()])?.expect(0, &["0 new findings, 1 in the baseline"])
}

fn shards_under_gnu_parallel_merge_into_the_whole() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let shard = [
        env!("CARGO_BIN_EXE_mlir-referee"),
        "suite",
        LIT,
        "--opt",
        "mlir-opt-22",
        "--format",
        "jsonl",
        "--shard",
        "{}/2",
    ];
    let job = format!("{} > {{}}.jsonl", shlex::try_join(shard)?.replace("'{}/2'", "{}/2"));
    Ran::of(Command::new("parallel").args(["--will-cite", &job, ":::", "1", "2"]).current_dir(&folder), b"")?;
    let merged = Ran::of(binary().args(["suite", "2.jsonl", "1.jsonl"]).current_dir(&folder), b"")?;
    assert_eq!(merged.text, suite(&[])?.text);
    assert!(
        ["1.jsonl", "2.jsonl"]
            .iter()
            .all(|name| std::fs::read(folder.path().join(name)).is_ok_and(|lines| !lines.is_empty()))
    );
    Ok(())
}

fn check_takes_its_flags_from_run_lines() -> Result<(), Failed> {
    let ran = Ran::of(binary().args(["check", "right.mlir", "--opt", "mlir-opt-22"]).current_dir(LIT), b"")?;
    ran.expect(0, &["agree      @twice: 256 inputs", "verdict: agree"])
}

pub fn trials() -> Vec<Trial> {
    let tool = &["mlir-opt-22"];
    vec![
        trial("suites::findings_fail_it_unless_in_the_baseline", tool, findings_fail_it_unless_in_the_baseline),
        trial(
            "suites::shards_under_gnu_parallel_merge_into_the_whole",
            &["mlir-opt-22", "parallel"],
            shards_under_gnu_parallel_merge_into_the_whole,
        ),
        trial("suites::check_takes_its_flags_from_run_lines", tool, check_takes_its_flags_from_run_lines),
    ]
}
