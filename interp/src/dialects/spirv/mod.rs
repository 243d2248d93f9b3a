//! The `spirv` dialect. Every SPIR-V scalar fits one word.

pub mod arithmetic;
pub mod casts;
pub mod composites;
pub mod control;
pub mod cooperative;
pub mod exchanges;
pub mod extended;
mod geometry;
pub mod globals;
pub mod groups;
mod lanes;
pub mod matrices;
pub mod memory;
mod numeric;

use referee_ir::Operation;

/// Whether this operation, global or declaration has a meaning only on the threads of a launch.
pub fn needs_launch(op: &Operation) -> bool {
    match op.name.strip_prefix("spirv.") {
        Some("GlobalVariable") => op.attribute("built_in").is_some(),
        Some(name) => ["Group", "ControlBarrier", "SubgroupBallot"].iter().any(|part| name.contains(part)),
        None => op.is("llvm.func") && op.symbol_name().and_then(groups::builtin_instruction).is_some(),
    }
}
