//! The converted kernel is the one that runs: a fault planted in a GPU pass's real output must be caught.

use std::path::Path;

use libtest_mimic::{Failed, Trial};
use referee_testkit::{pipe, trial};

use crate::{Ran, binary};

const TOOL: &str = "mlir-opt-22";

/// The first `right` in the output of `passes` on `file` becomes `wrong`.
struct Plant {
    file: &'static str,
    passes: &'static str,
    right: &'static str,
    wrong: &'static str,
}

#[rustfmt::skip]
const PLANTS: &[Plant] = &[
    Plant { file: "wmma-i8-signed-and-unsigned", passes: "--convert-vector-to-gpu", right: "leadDimension = 16", wrong: "leadDimension = 15" },
    Plant { file: "mma-sync-i8-m16n8k32", passes: "--convert-vector-to-gpu=use-nvgpu=true", right: "mod 16", wrong: "mod 15" },
    Plant { file: "mma-sync-i8-m16n8k32", passes: "--convert-vector-to-gpu=use-nvgpu=true --convert-nvgpu-to-nvvm", right: "mma_type<s8>", wrong: "mma_type<u8>" },
    Plant { file: "wmma-f16-matmul-k-loop", passes: "--convert-vector-to-gpu --canonicalize --convert-scf-to-cf --convert-gpu-to-nvvm", right: "mma_layout<row>", wrong: "mma_layout<col>" },
    Plant { file: "workgroup-tile-transpose", passes: "--gpu-kernel-outlining --convert-gpu-to-nvvm", right: "nvvm.barrier0", wrong: "" },
    Plant { file: "lowerings", passes: "--convert-gpu-to-nvvm", right: "sreg.ctaid.x", wrong: "sreg.ctaid.y" },
];

fn is_caught(plant: &Plant) -> Result<(), Failed> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/cases/gpu/{}.mlir", plant.file));
    let passes: Vec<_> = plant.passes.split(' ').collect();
    let converted = pipe(TOOL, &passes, &std::fs::read_to_string(&file)?)?;
    let compare = |after: &str| {
        Ran::of(binary().arg("diff").arg(&file).args(["-", "--opt", TOOL, "--inputs", "1000"]), after.as_bytes())
    };
    compare(&converted)?.expect(0, &["verdict: agree"])?;
    compare(&converted.replacen(plant.right, plant.wrong, 1))?.expect(1, &["verdict: miscompile"])
}

pub fn trials() -> Vec<Trial> {
    let test = |plant: &'static Plant| {
        trial(format!("planted::{}::{}", plant.file, plant.right), &[TOOL], move || is_caught(plant))
    };
    PLANTS.iter().map(test).collect()
}
