//! Campaigns of `fuzz`, the programs of its families, and stopping `reduce`.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use referee_diff::fuzz::{FAMILIES, Grammar};
use referee_passes::{Tool, ToolLimits};
use referee_testkit::trial;

use crate::{Ran, binary, own_tool};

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
    whole.expect(1, &["whole/miscompile-canonicalize-", "1 finding in 200 programs"])?;
    for (out, steps) in [("resumed", [("1", "1/1"), ("2", "1/1")]), ("sharded", [("2", "2/2"), ("2", "1/2")])] {
        let [first, second] = steps.map(|(rounds, shard)| run(out, rounds, shard));
        first?.expect(1, &["in 100 programs"])?;
        assert_eq!(second?.stdout.replace(out, "whole"), whole.stdout);
    }
    let finding = folder.path().join(whole.stdout.lines().next().unwrap_or_default());
    Ran::of(binary().arg("check").arg(finding).args(["--opt", "mlir-opt-22"]), b"")?.expect(1, &["verdict: miscompile"])
}

fn a_killed_campaign_loses_nothing() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("casts.txt"), CASTS)?;
    // It kills its parent outright: once before anything is saved, and once when progress has been.
    let script = "if mkdir first 2>/dev/null; then kill -KILL $PPID; fi
        if ls killed/progress-* >/dev/null 2>&1 && mkdir second 2>/dev/null; then kill -KILL $PPID; fi
        exec mlir-opt-22 \"$@\"";
    own_tool(folder.path(), script)?;
    let run = |out| {
        let arguments = ["fuzz", "--opt", "./own-opt", "--grammar", "casts.txt", "--time", "600", "--rounds", "3"];
        Ran::of(
            binary().current_dir(folder.path()).env("RAYON_NUM_THREADS", "1").args(arguments).args(["--out", out]),
            b"",
        )
    };
    assert_eq!([run("killed")?.exit, run("killed")?.exit], [None, None]);
    let (resumed, whole) = (run("killed")?, run("whole")?);
    whole.expect(1, &["1 finding in 300 programs"])?;
    assert_eq!(resumed.stdout.replace("killed", "whole"), whole.stdout);
    Ok(())
}

fn shards_under_gnu_parallel_share_a_folder() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let whole = fuzz(folder.path(), "whole", &["--grammar", "casts.txt", "--rounds", "2"])?;
    let job = "\"$REFEREE\" fuzz --opt mlir-opt-22 --time 600 --out shared --grammar casts.txt --rounds 2 --shard {}/2";
    let mut parallel = std::process::Command::new("parallel");
    parallel.args(["--will-cite", job, ":::", "1", "2"]).env("REFEREE", env!("CARGO_BIN_EXE_mlir-referee"));
    Ran::of(parallel.current_dir(&folder), b"")?;
    let merged = Ran::of(binary().args(["fuzz", "--out", "shared", "--time", "0"]).current_dir(&folder), b"")?;
    assert_eq!(merged.stdout.replace("shared", "whole"), whole.stdout);
    Ok(())
}

fn a_hang_is_reduced() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    // Its pass never ends on a program that multiplies.
    let script = r#"input=$(cat)
        case "$* $input" in *after-all*arith.muli*)
          printf '// -----// IR Dump Before CSE (cse) //----- //\nir\n\n' >&2; exec sleep 600 ;;
        esac
        printf '%s\n' "$input" | mlir-opt-22 "$@""#;
    own_tool(folder.path(), script)?;
    let program =
        "func.func @f(%x: i8) -> i8 {\n%0 = arith.muli %x, %x : i8\n%1 = arith.addi %0, %x : i8\nreturn %1 : i8\n}";
    let arguments = ["reduce", "-", "-o", "-", "--opt", "./own-opt", "--tool-time", "4", "--", "--cse"];
    let ran = Ran::of(binary().current_dir(&folder).args(arguments), program.as_bytes())?;
    assert!(!ran.stdout.contains("arith.addi"), "{}", ran.text);
    ran.expect(0, &["FINDING: hang in --cse", "arith.muli"])
}

fn a_slow_tool_is_no_finding() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    // It keeps the first two runs of the pass waiting: that of the round, and that of its first program alone.
    let script = r#"case "$*" in *after-all*)
          if mkdir first 2>/dev/null || mkdir second 2>/dev/null; then
            printf '// -----// IR Dump Before CSE (cse) //----- //\nir\n\n' >&2; exec sleep 600
          fi ;;
        esac
        exec mlir-opt-22 "$@""#;
    own_tool(folder.path(), script)?;
    let arguments =
        ["fuzz", "--opt", "./own-opt", "--family", "integer", "--rounds", "1", "--out", "out", "--", "--cse"];
    Ran::of(binary().current_dir(&folder).args(arguments), b"")?.expect(3, &["0 findings", "1 hang"])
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
    let script = "if [ -e out.mlir ] && ! grep -q scf.for out.mlir; then kill -INT $PPID; sleep 600; fi\nexec mlir-opt-22 \"$@\"\n";
    own_tool(folder.path(), script)?;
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
        trial("fuzzing::a_killed_campaign_loses_nothing", tool, a_killed_campaign_loses_nothing),
        trial(
            "fuzzing::shards_under_gnu_parallel_share_a_folder",
            &["mlir-opt-22", "parallel"],
            shards_under_gnu_parallel_share_a_folder,
        ),
        trial("fuzzing::a_hang_is_reduced", tool, a_hang_is_reduced),
        trial("fuzzing::a_slow_tool_is_no_finding", tool, a_slow_tool_is_no_finding),
        trial("fuzzing::a_mutant_finds_what_its_seed_misses", tool, a_mutant_finds_what_its_seed_misses),
    ];
    campaigns.into_iter().chain(families).collect()
}
