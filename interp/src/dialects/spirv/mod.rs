//! The `spirv` dialect. Every SPIR-V scalar fits one word.

pub mod arithmetic;
pub mod casts;
pub mod composites;
pub mod control;
pub mod exchanges;
pub mod extended;
mod geometry;
pub mod globals;
pub mod groups;
mod lanes;
pub mod matrices;
pub mod memory;
mod numeric;
