//! The `llvm` dialect, by the LLVM language reference.

pub mod aggregates;
pub mod arithmetic;
mod assembly;
mod atomics;
pub mod control;
pub mod intrinsics;
pub mod masked;
pub mod memory;
pub mod predicated;
pub mod vectors;
