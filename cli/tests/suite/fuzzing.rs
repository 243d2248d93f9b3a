//! Campaigns of `fuzz`, the programs of its families, and stopping `reduce`.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use referee_diff::fuzz::{FAMILIES, Grammar};
use referee_passes::{Tool, ToolLimits};
use referee_testkit::{pipe, trial};

use crate::{Ran, binary};

const CASTS: &str = "op = $def(i8) = arith.index_cast $use(index) : index to i8
op = $def(index) = arith.index_cast $use(i8) : i8 to index
op = $def(i8) = arith.addi $use(i8), $use(i8) : i8";

fn fuzz(folder: &Path, out: &str, arguments: &[&str]) -> Result<Ran, Failed> {
    std::fs::write(folder.join("casts.txt"), CASTS)?;
    let mut command = binary();
    command.current_dir(folder).args(["fuzz", "--opt", "mlir-opt-22", "--time", "600", "--out", out]).args(arguments);
    Ran::of(&mut command, b"")
}

fn resumed_and_sharded_campaigns_equal_a_whole_one() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let run = |out, rounds, shard| {
        fuzz(folder.path(), out, &["--grammar", "casts.txt", "--rounds", rounds, "--shard", shard])
    };
    let whole = run("whole", "2", "1/1")?;
    whole.expect(1, &["whole/miscompile-canonicalize-", "1 findings in 200 programs"])?;
    for (out, steps) in [("resumed", [("1", "1/1"), ("2", "1/1")]), ("sharded", [("2", "2/2"), ("2", "1/2")])] {
        let [first, second] = steps.map(|(rounds, shard)| run(out, rounds, shard));
        first?.expect(1, &["in 100 programs"])?;
        assert_eq!(second?.stdout.replace(out, "whole"), whole.stdout);
    }
    let finding = folder.path().join(whole.stdout.lines().next().unwrap_or_default());
    Ran::of(binary().arg("check").arg(finding).args(["--opt", "mlir-opt-22"]), b"")?.expect(1, &["verdict: miscompile"])
}

fn a_mutant_finds_what_its_seed_misses() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let seed = "func.func @f(%x: index, %y: i8) -> (index, i8) {
      %0 = arith.index_cast %x : index to i8
      %1 = arith.index_cast %y : i8 to index
      return %1, %0 : index, i8
    }";
    std::fs::write(folder.path().join("seed.mlir"), seed)?;
    fuzz(folder.path(), "out", &["seed.mlir", "--rounds", "1"])?.expect(1, &["miscompile-canonicalize-"])
}

fn an_interrupted_reduction_keeps_its_best_result() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    // It interrupts its parent once the output lacks the loop, which is before the last step.
    let script = "#!/bin/sh\nif [ -e out.mlir ] && ! grep -q scf.for out.mlir; then kill -INT $PPID; sleep 600; fi\nexec mlir-opt-22 \"$@\"\n";
    pipe("sh", &["-c", "cat >\"$0\" && chmod +x \"$0\"", &folder.path().join("own-opt").to_string_lossy()], script)?;
    let run = |arguments: &[&str]| Ran::of(binary().current_dir(folder.path()).args(arguments), b"");
    let input = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/triage/loops.mlir");
    assert_eq!(
        run(&["reduce", input, "-o", "out.mlir", "--opt", "./own-opt", "--", "--canonicalize"])?.exit,
        Some(130)
    );
    run(&["check", "out.mlir", "--opt", "mlir-opt-22"])?.expect(1, &["verdict: miscompile in --canonicalize"])
}

fn mlir_reads_most_programs_of(name: &str, text: &str) -> Result<(), Failed> {
    const COUNT: usize = 60;
    let (grammar, mut random) = (Grammar::parse(name, text)?, fastrand::Rng::with_seed(0));
    let programs: Vec<_> = (0..COUNT).filter_map(|_| grammar.program(&mut random)).collect();
    let path =
        std::env::split_paths(&referee_testkit::path()).map(|folder| folder.join("mlir-opt-22")).find(|it| it.exists());
    let tool = Tool::new(path.ok_or("no mlir-opt-22")?, ToolLimits::default());
    let read = tool.batch(&programs, &referee_passes::Flags::new(["--symbol-dce"]))?.count();
    if read * 10 >= COUNT * 8 { Ok(()) } else { Err(format!("MLIR reads only {read} of {COUNT} programs").into()) }
}

pub fn trials() -> Vec<Trial> {
    let tool = &["mlir-opt-22"];
    let families = FAMILIES.map(|(name, text)| {
        trial(format!("fuzzing::mlir_reads_most_programs_of::{name}"), tool, move || {
            mlir_reads_most_programs_of(name, text)
        })
    });
    let campaigns = [
        trial(
            "fuzzing::an_interrupted_reduction_keeps_its_best_result",
            tool,
            an_interrupted_reduction_keeps_its_best_result,
        ),
        trial(
            "fuzzing::resumed_and_sharded_campaigns_equal_a_whole_one",
            tool,
            resumed_and_sharded_campaigns_equal_a_whole_one,
        ),
        trial("fuzzing::a_mutant_finds_what_its_seed_misses", tool, a_mutant_finds_what_its_seed_misses),
    ];
    campaigns.into_iter().chain(families).collect()
}
