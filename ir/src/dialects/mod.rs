//! What the text of dialect types and the numbers of dialect enums mean.

pub mod gpu;
pub mod llvm;
pub mod spirv;
pub mod versions;
