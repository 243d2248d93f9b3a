//! The verifier and the built-in lowerings, against MLIR 22.

use std::path::Path;
use std::process::Command;

use libtest_mimic::{Failed, Trial};

use crate::{Ran, binary};

const TOOL: &str = "mlir-opt-22";

/// A case file, its pass, and the operations that must be gone afterwards.
const LOWERINGS: [(&str, &str, &[&str]); 5] = [
    ("affine", "--lower-affine", &["affine."]),
    (
        "vector-to-scf",
        "--convert-vector-to-scf",
        &["permutation_map", "?xf32>, vector<3x", "vector<3x4xf32>, memref", "print %arg0"],
    ),
    ("vector-to-gpu", "--convert-vector-to-gpu", &["vector.contract", "vector.transfer_write"]),
    ("scf-to-spirv", "--convert-scf-to-spirv", &["scf.", "memref."]),
    ("spirv-to-llvm", "--convert-spirv-to-llvm", &["spirv.", "unrealized"]),
];

/// The body of `@f(%i: i32, %x: f32, %c: i1, %n: index, %m: memref<4xf32>, %t: tensor<4xf32>)`, and our complaint.
const INVALID: &[(&str, &str)] = &[
    ("%a = arith.addi %b, %i : i32\n%b = arith.addi %i, %i : i32\nreturn", "does not dominate"),
    (
        "cf.cond_br %c, ^a, ^b\n^a:\n%v = arith.negf %x : f32\ncf.br ^b\n^b:\n%w = arith.negf %v : f32\nreturn",
        "does not dominate",
    ),
    ("%v = scf.execute_region -> i32 { scf.yield %v : i32 }\nreturn", "does not dominate"),
    ("builtin.module { %v = arith.negf %x : f32 }\nreturn", "isolated from above"),
    ("%v = arith.negf %x : f32", "is not a terminator"),
    ("return\nreturn", "must be the last operation"),
    ("return %i : i32", "returns (i32), but its function gives ()"),
    ("cf.br ^a(%i : i32)\n^a(%v: f32):\nreturn", "passes (i32), but the block takes (f32)"),
    ("call @missing() : () -> ()\nreturn", "refers to @missing"),
    ("call @f(%i) : (i32) -> ()\nreturn", "passes (i32), but the callee takes"),
    ("builtin.module { func.func private @g()\nfunc.func private @g() }\nreturn", "defines @g a second time"),
    ("%v = arith.addf %i, %i : i32\nreturn", "needs floats"),
    ("%v = arith.extsi %i : i32 to i8\nreturn", "wider"),
    ("%v = memref.load %m[%n, %n] : memref<4xf32>\nreturn", "its rank asks for (index)"),
    ("%v = scf.if %c -> i32 { scf.yield %i : i32 } else { scf.yield %x : f32 }\nreturn", "yields (f32)"),
    (
        "%v = affine.parallel (%j) = (0) to (2) reduce (\"addf\") -> memref<4xf32> { affine.yield %m : memref<4xf32> }\nreturn",
        "cannot reduce values of type memref<4xf32>",
    ),
    (
        "%v = linalg.map ins(%m : memref<4xf32>) outs(%t : tensor<4xf32>) (%e: f32, %o: f32) { linalg.yield %e : f32 }\nreturn",
        "mixes a buffer with a tensor",
    ),
];

/// Bodies that look wrong and are not: a use above its definition, in a dead block, and in a graph.
const VALID: &[&str] = &[
    "cf.br ^b\n^a:\n%w = arith.negf %v : f32\nreturn\n^b:\n%v = arith.negf %x : f32\ncf.br ^a",
    "return\n^dead:\n%v = arith.negf %v : f32\ncf.br ^dead",
    "builtin.module { %v = arith.negf %v : f32 }\nreturn",
    "%v = arith.negf %x : f32\ncf.cond_br %c, ^a, ^b\n^a:\ncf.br ^b\n^b:\n%w = arith.negf %v : f32\ncf.br ^a",
];

/// Both verifiers accept `body`, or both reject it and ours with `complaint`.
fn verifies(body: &str, complaint: Option<&str>) -> Result<(), Failed> {
    let parameters = "%i: i32, %x: f32, %c: i1, %n: index, %m: memref<4xf32>, %t: tensor<4xf32>";
    let text = format!("func.func @f({parameters}) {{\n{body}\n}}\n");
    let ours = Ran::of(binary().args(["opt", "-"]), text.as_bytes())?;
    let theirs = Ran::of(&mut Command::new(TOOL), text.as_bytes())?;
    match complaint {
        Some(complaint) => ours.expect(2, &[complaint, "--> <stdin>:"]).and(theirs.expect(1, &["error"])),
        None => ours.expect(0, &["@f"]).and(theirs.expect(0, &["@f"])),
    }
}

fn lowers(case: &str, pass: &str, gone: &[&str]) -> Result<(), Failed> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/lowerings/{case}.mlir"));
    let ours = Ran::of(binary().arg("opt").arg(file).arg(pass), b"")?;
    let theirs = Ran::of(&mut Command::new(TOOL), ours.stdout.as_bytes())?;
    ours.expect(0, &["func"]).and(theirs.expect(0, &["func"]))?;
    match gone.iter().find(|&text| theirs.stdout.contains(text)) {
        Some(text) => Err(format!("`{text}` is still in\n{}", theirs.stdout).into()),
        None => Ok(()),
    }
}

pub fn trials() -> Vec<Trial> {
    let bodies = INVALID.iter().map(|&(body, complaint)| (body, Some(complaint)));
    let verifier =
        bodies.chain(VALID.iter().map(|&body| (body, None))).enumerate().map(|(index, (body, complaint))| {
            referee_testkit::trial(format!("builtin::verifier#{index}"), &[TOOL], move || verifies(body, complaint))
        });
    let passes = LOWERINGS.map(|(case, pass, gone)| {
        referee_testkit::trial(format!("builtin::{case}"), &[TOOL], move || lowers(case, pass, gone))
    });
    verifier.chain(passes).collect()
}
