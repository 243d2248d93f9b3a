// TEST: opt -split-input-file %s -lower-affine --convert-spirv-to-llvm
// EXIT: 3
// SHOWS: `affine.apply` divides by a constant that is not positive
// SHOWS: refusals.mlir:21:8
// SHOWS: `spirv.SpecConstant` has no form in the llvm dialect
// TEST: check %s --opt builtin -- --split-input-file --lower-affine
// EXIT: 3
// SHOWS: verdict: rejected in --lower-affine (builtin)
// TEST: opt %s --convert-vector-to-scf=full-unroll
// EXIT: 2
// SHOWS: only with MLIR's default options, so not with `full-unroll`
// TEST: check %s --opt builtin -- --canonicalize
// EXIT: 2
// SHOWS: `canonicalize` is not one of its passes: --lower-affine
// TEST: opt %s "--pass-pipeline=builtin.module(gpu.module(lower-affine), convert-vector-to-scf{target-rank=1})"
// SHOWS: affine.apply
// TEST: opt %s "--pass-pipeline=builtin.module(func.func(lower-affine)"
// EXIT: 2
// SHOWS: must be wrapped in `builtin.module(...)`
func.func @negative_divisor(%i: index) -> index {
  %r = affine.apply affine_map<(d0) -> (d0 floordiv -2)>(%i)
  return %r : index
}

// -----

spirv.module Logical GLSL450 {
  spirv.SpecConstant @size = 4 : i32
}
