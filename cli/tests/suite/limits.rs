//! Input past a limit gets a clear refusal, even with little address space.

use std::process::Command;

use libtest_mimic::{Failed, Trial};
use referee_testkit::trial;

use crate::{Ran, own_tool};

/// Runs the binary with 2 GB of address space, as if on a machine with many cores.
fn confined(arguments: &str, input: &[u8]) -> Result<Ran, Failed> {
    let script = format!("ulimit -v 2000000; RAYON_NUM_THREADS=64 \"$0\" {arguments}");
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
        .expect(3, &["i16777215", "limit of 65536 bits"])?;
    run("%0 = \"ub.poison\"() : () -> vector<1000000x1000000xf32>")?.expect(3, &["more than the limit of"])
}

/// A `@main` that does `body` for ever.
fn endless(body: &str) -> String {
    format!("func.func @main() {{\ncf.br ^again\n^again:\n{body}\ncf.br ^again\n}}")
}

fn costly_operations_count_for_more_steps() -> Result<(), Failed> {
    let bodies = [
        "%m = memref.alloc() : memref<1xi8>\nmemref.dealloc %m : memref<1xi8>",
        "%c = arith.constant dense<3> : vector<100000xi32>\n%v = arith.muli %c, %c : vector<100000xi32>",
        "%c = arith.constant -3 : i65536\n%v = arith.muli %c, %c : i65536",
    ];
    for body in bodies {
        let program = endless(&format!("{body}\nvector.print str \"y\""));
        let ran = confined("run - --max-steps 100000", program.as_bytes())?;
        ran.expect(3, &["more than the limit of 100000 steps", "--max-steps"])?;
        assert!(ran.stdout.len() < 1500, "{} rounds of {body}", ran.stdout.len());
    }
    Ok(())
}

fn live_tensors_count_together() -> Result<(), Failed> {
    let program = |are_kept: bool| {
        let splat = |number| format!("%t{number} = tensor.splat %c : tensor<600000xi8>\n");
        let show = |number| {
            format!("%e{number} = tensor.extract %t{number}[%i] : tensor<600000xi8>\nvector.print %e{number} : i8\n")
        };
        let body: String = match are_kept {
            true => (0..20).map(splat).chain((0..20).map(show)).collect(),
            false => (0..20).flat_map(|number| [splat(number), show(number)]).collect(),
        };
        format!("func.func @main() {{\n%c = arith.constant 7 : i8\n%i = arith.constant 0 : index\n{body}return\n}}")
    };
    confined("run - --max-memory 8", program(true).as_bytes())?.expect(3, &["limit of 8388608 bytes"])?;
    confined("run - --max-memory 8", program(false).as_bytes())?.expect(0, &["7\n".repeat(20)])
}

fn a_limit_above_what_the_system_grants() -> Result<(), Failed> {
    let program = "func.func @main() {\n%m = memref.alloc() : memref<3000000000xi8>\nreturn\n}";
    confined("run - --max-memory 4096", program.as_bytes())?.expect(3, &["the system has no room"])
}

fn no_file_takes_the_suite_with_it() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let changed = "%c = arith.constant 1 : index\n%a = affine.apply affine_map<(d0) -> (d0 + 1)>(%c)";
    let once = |body: &str| format!("func.func @main() {{\n{changed}\n{body}\nreturn\n}}");
    let programs = [
        once("vector.print %a : index"),
        endless(changed),
        endless(&format!("{changed}\nvector.print str \"{}\"", "y".repeat(10_000))),
        once("func.call @main() : () -> ()"),
        once("%m = memref.alloc() : memref<1000000x1000000xf64>"),
        once("%w = arith.constant -1 : i16777215"),
        nested_regions(100_000),
    ];
    for (number, program) in programs.iter().enumerate() {
        let test = format!("// RUN: mlir-opt %s --lower-affine\n{program}");
        std::fs::write(folder.path().join(format!("{number}.mlir")), test)?;
    }
    let command = format!("suite '{}' --opt builtin --max-steps 1000000", folder.path().display());
    confined(&command, b"")?.expect(0, &["7 files: 1 invalid-input, 5 unchecked, 1 agree"])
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
    let tool = own_tool(folder.path(), "exec yes")?.display().to_string();
    confined(&format!("check - --opt '{tool}' -- --cse"), b"")?.expect(3, &["the tool wrote more than the limit"])
}

pub fn trials() -> Vec<Trial> {
    vec![
        trial("limits::deep_nesting", &[], deep_nesting),
        trial("limits::huge_values", &[], huge_values),
        trial("limits::costly_operations_count_for_more_steps", &[], costly_operations_count_for_more_steps),
        trial("limits::live_tensors_count_together", &[], live_tensors_count_together),
        trial("limits::a_limit_above_what_the_system_grants", &[], a_limit_above_what_the_system_grants),
        trial("limits::no_file_takes_the_suite_with_it", &[], no_file_takes_the_suite_with_it),
        trial("limits::aliases_that_double", &[], aliases_that_double),
        trial("limits::endless_input_and_bytecode", &[], endless_input_and_bytecode),
        trial("limits::a_closed_pipe_is_quiet", &[], a_closed_pipe_is_quiet),
        trial("limits::a_tool_that_floods", &[], a_tool_that_floods),
    ]
}
