//! What an operation's name says about its regions and its place in a block.

use super::VerifyError;
use crate::{Block, Operation, Region};

/// Whether the lists in this file are complete for the dialect of `op`.
pub(super) fn is_known(op: &Operation) -> bool {
    matches!(
        op.dialect(),
        "affine"
            | "arith"
            | "builtin"
            | "cf"
            | "complex"
            | "func"
            | "gpu"
            | "index"
            | "linalg"
            | "llvm"
            | "math"
            | "memref"
            | "scf"
            | "spirv"
            | "tensor"
            | "tosa"
            | "vector"
    )
}

pub(super) fn is_module(op: &Operation) -> bool {
    matches!(&*op.name, "builtin.module" | "gpu.module" | "spirv.module")
}

pub(super) fn is_isolated(op: &Operation) -> bool {
    is_module(op) || matches!(&*op.name, "func.func" | "gpu.func" | "llvm.func" | "spirv.func")
}

fn is_terminator(op: &Operation) -> bool {
    let Some((dialect, name)) = op.name.split_once('.') else { return false };
    match dialect {
        "affine" | "linalg" | "tensor" | "tosa" | "vector" => name == "yield",
        "cf" => name != "assert",
        "func" => name == "return",
        "gpu" => matches!(name, "return" | "terminator" | "yield" | "module_end"),
        "llvm" => {
            matches!(name, "br" | "cond_br" | "switch" | "indirectbr" | "invoke" | "resume" | "return" | "unreachable")
        }
        "memref" => matches!(name, "alloca_scope.return" | "atomic_yield"),
        "scf" => matches!(
            name,
            "yield" | "condition" | "reduce.return" | "forall.in_parallel" | "foreach_thread.perform_concurrently"
        ),
        "spirv" => matches!(
            name,
            "Branch"
                | "BranchConditional"
                | "Switch"
                | "Kill"
                | "Return"
                | "ReturnValue"
                | "Unreachable"
                | "mlir.merge"
                | "mlir.yield"
                | "ARM.GraphOutputs"
                | "EXT.EmitMeshTasks"
        ),
        _ => false,
    }
}

fn needs_terminators(op: &Operation) -> bool {
    let holds_a_list = matches!(
        &*op.name,
        "scf.forall.in_parallel" | "scf.foreach_thread.perform_concurrently" | "llvm.comdat" | "llvm.metadata"
    );
    is_known(op) && !is_module(op) && !holds_a_list
}

/// Control leaves `block` at its end and nowhere else, for blocks that exist.
pub(super) fn check_ending(block: &Block, region: &Region, parent: &Operation) -> Result<(), VerifyError> {
    let Some((last, others)) = block.operations.split_last() else {
        let complaint = || VerifyError::new(parent, "has an empty block, which needs a terminator");
        return if needs_terminators(parent) { Err(complaint()) } else { Ok(()) };
    };
    if let Some(early) = others.iter().find(|op| !op.successors.is_empty() || is_terminator(op)) {
        return Err(VerifyError::new(early, "must be the last operation of its block"));
    }
    // `scf.reduce` became a terminator in MLIR 18.
    if needs_terminators(parent) && is_known(last) && !is_terminator(last) && !last.is("scf.reduce") {
        return Err(VerifyError::new(last, "ends a block, but is not a terminator"));
    }
    match last.successors.iter().find(|&successor| !(1..region.blocks.len()).contains(successor)) {
        Some(0) => Err(VerifyError::new(last, "branches to the entry block of its region")),
        Some(_) => Err(VerifyError::new(last, "branches to a block that does not exist")),
        None => Ok(()),
    }
}
