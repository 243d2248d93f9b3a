//! Input past a limit gets a clear refusal, even with little address space.

use std::process::Command;

use libtest_mimic::{Failed, Trial};
use referee_testkit::trial;

use crate::Ran;

/// Runs the binary with 2 GB of address space.
fn confined(arguments: &str, input: &[u8]) -> Result<Ran, Failed> {
    let script = format!("ulimit -v 2000000; RAYON_NUM_THREADS=2 \"$0\" {arguments}");
    Ran::of(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_mlir-referee")]), input)
}

fn main_of(body: &str) -> String {
    format!(
        "\"func.func\"() <{{function_type = () -> (), sym_name = \"main\"}}> ({{\n{body}\n\"func.return\"() : () -> ()\n}}) : () -> ()"
    )
}

fn nested_regions(depth: usize) -> String {
    let (open, close) = ("\"scf.execute_region\"() ({\n", "\"scf.yield\"() : () -> ()\n}) : () -> ()\n");
    main_of(&format!("{}{}", open.repeat(depth), close.repeat(depth)))
}

fn deep_nesting() -> Result<(), Failed> {
    confined("run -", nested_regions(100_000).as_bytes())?.expect(2, &["nesting is deeper than the limit of 1000"])?;
    confined("run - && echo finished", nested_regions(990).as_bytes())?.expect(0, &["finished"])?;
    confined("run - --max-nesting 3100 && echo finished", nested_regions(3000).as_bytes())?.expect(0, &["finished"])?;
    let attribute = format!("\"a.b\"() {{c = {}}} : () -> ()", "[".repeat(100_000));
    confined("run -", attribute.as_bytes())?.expect(2, &["nesting is deeper"])
}

fn huge_values() -> Result<(), Failed> {
    let run = |op: &str| confined("run -", main_of(op).as_bytes());
    let alloc = |ty| format!("%0 = \"memref.alloc\"() <{{operandSegmentSizes = array<i32: 0, 0>}}> : () -> {ty}");
    run(&alloc("memref<1000000x1000000xf64>"))?.expect(3, &["more than the limit of"])?;
    run(&alloc("memref<1500000000xi8>"))?.expect(3, &["more than the limit of"])?;
    run("%0 = \"arith.constant\"() <{value = -1 : i16777215}> : () -> i16777215")?
        .expect(3, &["unsupported", "i16777215"])?;
    run("%0 = \"ub.poison\"() : () -> vector<1000000x1000000xf32>")?.expect(3, &["more than the limit of"])
}

fn aliases_that_double() -> Result<(), Failed> {
    let lines: String = (1..64).map(|level| format!("#a{level} = [#a{0}, #a{0}]\n", level - 1)).collect();
    confined("run -", format!("#a0 = 1\n{lines}").as_bytes())?.expect(2, &["this alias stands for more than the limit"])
}

fn endless_input_and_bytecode() -> Result<(), Failed> {
    confined("run /dev/zero --max-file-size 8", b"")?.expect(2, &["larger than the limit of 8 MiB"])?;
    confined("run -", b"ML\xefR\x0d\x00")?.expect(2, &["this is MLIR bytecode", "--opt"])
}

fn a_closed_pipe_is_quiet() -> Result<(), Failed> {
    let endless = "\"cf.br\"()[^again] : () -> ()\n^again:\n\"vector.print\"() <{stringLiteral = \"y\\n\"}> : () -> ()\n\"cf.br\"()[^again] : () -> ()\n^never:";
    assert_eq!(confined("run - | head -n 1", main_of(endless).as_bytes())?.text, "y\n");
    Ok(())
}

fn a_tool_that_floods() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let tool = folder.path().join("flood-opt").display().to_string();
    referee_testkit::pipe("sh", &["-c", "cat >\"$0\" && chmod +x \"$0\"", &tool], "#!/bin/sh\nexec yes\n")?;
    confined(&format!("check - --opt '{tool}' -- --cse"), b"")?.expect(3, &["the tool wrote more than the limit"])
}

pub fn trials() -> Vec<Trial> {
    vec![
        trial("limits::deep_nesting", &[], deep_nesting),
        trial("limits::huge_values", &[], huge_values),
        trial("limits::aliases_that_double", &[], aliases_that_double),
        trial("limits::endless_input_and_bytecode", &[], endless_input_and_bytecode),
        trial("limits::a_closed_pipe_is_quiet", &[], a_closed_pipe_is_quiet),
        trial("limits::a_tool_that_floods", &[], a_tool_that_floods),
    ]
}
