// PASS: affine-loop-unroll-jam
// CAUSE: a carried value that is no reduction is taken from the first copy of the body, not from the last.
// WITNESS: values = [1, 2, 3, 4] gives 4 before and 3 after
// CONFIRMED: Definition: `affine.for` gives what its last iteration yields
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --pass-pipeline=builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-unroll-jam
func.func @last(%values: memref<4xi32>, %none: i32) -> i32 {
  %last = affine.for %i = 0 to 4 iter_args(%seen = %none) -> i32 {
    %value = affine.load %values[%i] : memref<4xi32>
    affine.yield %value : i32
  }
  return %last : i32
}
