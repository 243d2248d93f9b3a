// RUN: mlir-opt %s --lower-affine
// TEST: triage %s --opt mlir-opt-16 --opt mlir-opt-22
// EXIT: 1
// SHOWS: finding: invalid-output in --lower-affine
// SHOWS: the verifier should have rejected this: old-syntax.mlir:10
// SHOWS: not known to be fixed
// SHOWS: mlir-opt-22  does-not-parse

func.func @largest(%buffer: memref<2xf32>) -> memref<2xf32> {
  %0 = affine.parallel (%i) = (0) to (2) reduce ("maxf") -> memref<2xf32> {
    affine.yield %buffer : memref<2xf32>
  }
  return %0 : memref<2xf32>
}
