//! Files and arguments as people bring them.

use libtest_mimic::{Failed, Trial};
use referee_testkit::trial;

use crate::{Ran, binary};

const FIRST: &str = r#""func.func"() <{function_type = (memref<?x2xf32>) -> memref<?x2xf32>, sym_name = "first"}> ({
^bb0(%m: memref<?x2xf32>):
  "func.return"(%m) : (memref<?x2xf32>) -> () // as it came
}) : () -> ()
"#;

fn saved_on_windows() -> Result<(), Failed> {
    let text = format!("\u{feff}{}", FIRST.trim_end().replace('\n', "\r\n").replace("  ", "\t"));
    Ran::of(binary().args(["run", "-", "--arg", "[[1, 2]]"]), text.as_bytes())?.expect(0, &["[[1.0, 2.0]]"])
}

fn a_carriage_return_ends_a_comment() -> Result<(), Failed> {
    let commented = format!("// first\r{FIRST}");
    for text in [commented.replace('\n', "\r"), commented] {
        Ran::of(binary().args(["run", "-", "--arg", "[[1, 2]]"]), text.as_bytes())?.expect(0, &["[[1.0, 2.0]]"])?;
    }
    let test = "// RUN: mlir-opt %s --lower-affine\rfunc.func @f(%i: index) -> index {\r\
        %j = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)\rreturn %j : index\r}";
    Ran::of(binary().args(["check", "-", "--opt", "builtin"]), test.as_bytes())?.expect(0, &["verdict: agree"])
}

fn every_truncation_is_refused() -> Result<(), Failed> {
    for end in 1..FIRST.trim_end().len() {
        let error =
            referee_ir::read(&FIRST[..end], "cut.mlir").err().ok_or_else(|| format!("accepted {:?}", &FIRST[..end]))?;
        assert_eq!(&*error.position.file, "cut.mlir");
    }
    Ran::of(binary().args(["run", "-"]), &FIRST.as_bytes()[..120])?.expect(2, &["the text ends here", "<stdin>:2:"])
}

fn npy_in_either_order() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    for (is_fortran, numbers) in [("False", [1f32, 2., 3., 4., 5., 6.]), ("True", [1., 3., 5., 2., 4., 6.])] {
        let header =
            format!("{:<117}\n", format!("{{'descr': '<f4', 'fortran_order': {is_fortran}, 'shape': (3, 2), }}"));
        let file = folder.path().join("données 1.npy");
        std::fs::write(
            &file,
            [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), numbers.map(f32::to_le_bytes).as_flattened()].concat(),
        )?;
        Ran::of(binary().args(["run", "-", "--arg"]).arg(&file), FIRST.as_bytes())?
            .expect(0, &["[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]"])?;
    }
    Ok(())
}

fn wrong_arguments() -> Result<(), Failed> {
    let run = |arguments: &[&str]| Ran::of(binary().args(["run", "-"]).args(arguments), FIRST.as_bytes());
    run(&[])?.expect(2, &["takes 1 arguments (memref<?x2xf32>), but 0 were given"])?;
    run(&["--arg", "[1, 2]"])?.expect(2, &["argument 0 is not a value of type memref<?x2xf32>"])?;
    run(&["--arg", "absent.npy"])?.expect(2, &["cannot read absent.npy"])?;
    run(&["-e", "second"])?.expect(2, &["there is no function `second`", "@first"])
}

fn a_replay_command_shows_the_same_fault() -> Result<(), Failed> {
    let cases = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/diff");
    let json = |ran: Ran| serde_json::from_str::<serde_json::Value>(&ran.stdout);
    let arguments = ["diff", "wrong.mlir", "wrong.after.mlir", "--opt", "mlir-opt-22", "--format", "json"];
    let report = json(Ran::of(binary().args(arguments).current_dir(&cases), b"")?)?;
    for function in report["functions"].as_array().ok_or("no functions")? {
        let words = shlex::split(function["replay"].as_str().ok_or("no replay command")?).ok_or("bad quoting")?;
        let again = json(Ran::of(binary().args(&words[1..]).args(["--format", "json"]).current_dir(&cases), b"")?)?;
        assert_eq!(
            (&again["functions"][0]["reason"], &again["functions"][0]["inputs"]["compared"]),
            (&function["reason"], &1.into())
        );
    }
    Ok(())
}

/// One function is wrong on one late input of all its 65,536, and the other is right on more than one core's share.
fn any_number_of_cores_gives_one_report() -> Result<(), Failed> {
    let program = |last: i32| {
        format!(
            "func.func @all(%a: i16) -> i1 {{\n%k = arith.constant 3 : i16\n%m = arith.muli %a, %k : i16\n\
            %last = arith.constant {last} : i16\n%r = arith.cmpi ult, %m, %last : i16\nreturn %r : i1\n}}\n\
            func.func @many(%a: i32, %b: i32) -> i32 {{\n%unused = arith.constant {last} : i32\n\
            %r = arith.divui %a, %b : i32\nreturn %r : i32\n}}"
        )
    };
    let after = tempfile::NamedTempFile::new()?;
    std::fs::write(&after, program(-1000))?;
    let report = |threads: &str| {
        let mut command = binary();
        command.env("RAYON_NUM_THREADS", threads).args(["diff", "-"]).arg(after.path()).args(["--inputs", "10000"]);
        Ran::of(&mut command, program(-1001).as_bytes())
    };
    let (one, five) = (report("1")?, report("5")?);
    assert_eq!(one.text, five.text);
    one.expect(1, &["%a = -22179 : i16", "@many: "])
}

fn bytecode_under_an_odd_path() -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("déjà vu.mlirbc").display().to_string();
    referee_testkit::pipe("mlir-opt-22", &["--emit-bytecode", "-o", &file], include_str!("../lit/wrong.mlir"))?;
    let run = |command: &str, more: &[&str]| Ran::of(binary().args([command, &file]).args(more), b"");
    run("run", &["--arg", "300", "--opt", "mlir-opt-22"])?.expect(0, &["44"])?;
    run("check", &["--opt", "mlir-opt-22", "--", "--canonicalize"])?
        .expect(1, &["vu.mlirbc' --opt", "verdict: miscompile"])?;
    let refused = run("run", &[])?;
    assert!(!refused.text.contains("MLIR22"), "{}", refused.text);
    refused.expect(2, &["this is MLIR bytecode", "déjà vu.mlirbc"])
}

pub fn trials() -> Vec<Trial> {
    vec![
        trial("inputs::saved_on_windows", &[], saved_on_windows),
        trial("inputs::a_carriage_return_ends_a_comment", &[], a_carriage_return_ends_a_comment),
        trial("inputs::every_truncation_is_refused", &[], every_truncation_is_refused),
        trial("inputs::npy_in_either_order", &[], npy_in_either_order),
        trial("inputs::bytecode_under_an_odd_path", &["mlir-opt-22"], bytecode_under_an_odd_path),
        trial("inputs::any_number_of_cores_gives_one_report", &[], any_number_of_cores_gives_one_report),
        trial("inputs::wrong_arguments", &[], wrong_arguments),
        trial("inputs::a_replay_command_shows_the_same_fault", &["mlir-opt-22"], a_replay_command_shows_the_same_fault),
    ]
}
