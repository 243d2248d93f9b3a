//! One module per dialect. Each lists its operations in a table; see [`crate::table`].

pub mod affine;
pub mod analysis_probes;
mod arith;
mod bufferization;
mod builtin;
pub mod cf;
mod combine;
mod complex;
mod estimate;
mod func;
pub(crate) mod gpu;
mod index;
mod linalg;
mod llvm;
mod math;
mod memref;
mod pointer_access;
mod scalar_ops;
mod scf;
pub(crate) mod spirv;
mod tensor;
pub(crate) mod tosa;
mod vector;

use crate::table::OpDef;

pub(crate) static TABLES: &[&[OpDef]] = &[
    affine::OPS,
    analysis_probes::OPS,
    arith::OPS,
    bufferization::OPS,
    builtin::OPS,
    cf::OPS,
    complex::OPS,
    func::OPS,
    gpu::OPS,
    gpu::barriers::OPS,
    gpu::mma::OPS,
    gpu::nvgpu::OPS,
    gpu::nvvm::OPS,
    gpu::nvvm::REGISTERS,
    gpu::tma::OPS,
    gpu::vendors::OPS,
    index::OPS,
    linalg::OPS,
    llvm::aggregates::OPS,
    llvm::arithmetic::OPS,
    llvm::control::OPS,
    llvm::intrinsics::OPS,
    llvm::masked::OPS,
    llvm::memory::OPS,
    llvm::predicated::OPS,
    llvm::vectors::OPS,
    math::OPS,
    memref::OPS,
    scf::OPS,
    spirv::arithmetic::OPS,
    spirv::casts::OPS,
    spirv::composites::OPS,
    spirv::control::OPS,
    spirv::cooperative::OPS,
    spirv::exchanges::OPS,
    spirv::extended::OPS,
    spirv::globals::OPS,
    spirv::groups::OPS,
    spirv::matrices::OPS,
    spirv::memory::OPS,
    tensor::OPS,
    tosa::OPS,
    vector::OPS,
    vector::print::OPS,
];
