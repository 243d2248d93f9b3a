//! The converted code is what runs: a fault planted in a real pass's output is caught, and the output itself agrees.

use libtest_mimic::{Failed, Trial};

use crate::{Ran, binary};

const TOOL: &str = "mlir-opt-22";
const TO_SPIRV: &str = "convert-gpu-to-spirv";
const TO_GLOBALS: &str = "convert-gpu-to-spirv,spirv.module(spirv-lower-abi-attrs)";
const TO_LLVM: &str = "convert-spirv-to-llvm";
const EMULATING: &str =
    "map-memref-spirv-storage-class,convert-memref-to-spirv,convert-arith-to-spirv,convert-func-to-spirv";

/// A case file, a pipeline, and a piece of its output with what takes its place.
const FAULTS: &[(&str, &str, [&str; 2])] = &[
    ("kernel", TO_SPIRV, ["spirv.BitwiseXor", "spirv.BitwiseOr"]),
    ("kernel", TO_SPIRV, ["spirv.ControlBarrier <Workgroup>,", "spirv.MemoryBarrier"]),
    ("kernel", TO_SPIRV, ["built_in(\"WorkgroupId\")", "built_in(\"LocalInvocationId\")"]),
    ("kernel", TO_GLOBALS, ["spirv.BitwiseXor", "spirv.BitwiseOr"]),
    ("kernel", TO_GLOBALS, ["@mirror_arg_2 bind(0, 2)", "@mirror_arg_2 bind(0, 3)"]),
    ("opencl-kernel", TO_SPIRV, ["<Reduce>", "<InclusiveScan>"]),
    ("tile-kernel", TO_SPIRV, ["<ColumnMajor>", "<RowMajor>"]),
    ("emulated", EMULATING, ["spirv.AtomicOr", "spirv.AtomicAnd"]),
    ("emulated", EMULATING, ["spirv.FMul", "spirv.FAdd"]),
    ("aliased", "spirv.module(spirv-unify-aliased-resource)", ["spirv.Constant 4", "spirv.Constant 2"]),
    ("to-llvm", TO_LLVM, ["llvm.add", "llvm.sub"]),
    ("to-llvm", TO_LLVM, ["_Z27__spirv_GroupNonUniformFAdd", "_Z27__spirv_GroupNonUniformFMul"]),
];

fn plant(case: &str, pipeline: &str, [right, wrong]: [&str; 2]) -> Result<(), Failed> {
    let file = format!("{}/tests/cases/spirv/{case}.mlir", env!("CARGO_MANIFEST_DIR"));
    let flag = format!("--pass-pipeline=builtin.module({pipeline})");
    let converted = referee_testkit::pipe(TOOL, &[&file, &flag], "")?;
    let compare =
        |text: &str| Ran::of(binary().args(["diff", &file, "-", "--opt", TOOL, "--inputs", "100"]), text.as_bytes());
    compare(&converted)?.expect(0, &["verdict: agree"])?;
    compare(&converted.replace(right, wrong))?.expect(1, &["verdict: miscompile"])
}

pub fn trials() -> Vec<Trial> {
    let trial = |(index, &(case, pipeline, fault)): (usize, &(&'static str, &'static str, _))| {
        referee_testkit::trial(format!("spirv::planted::{case}#{index}"), &[TOOL], move || plant(case, pipeline, fault))
    };
    FAULTS.iter().enumerate().map(trial).collect()
}
