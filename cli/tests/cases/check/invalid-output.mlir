// MLIR 16 takes a float reduction of memrefs, and lowers it to IR that does not verify.
// TEST: check %s --opt mlir-opt-16 -- --lower-affine
// EXIT: 1
// SHOWS: verdict: invalid-output in --lower-affine
func.func @sum(%m: memref<2xf32>) -> memref<2xf32> {
  %r = affine.parallel (%i) = (0) to (2) reduce ("maxf") -> memref<2xf32> {
    affine.yield %m : memref<2xf32>
  }
  return %r : memref<2xf32>
}
