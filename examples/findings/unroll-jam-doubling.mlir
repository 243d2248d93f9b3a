// PASS: affine-loop-unroll-jam
// CAUSE: A value that is added to itself is taken for a sum, and split into copies that are added up after the loop.
// WITNESS: x = 1 gives 8 before and 2 after
// CONFIRMED: JIT: prints 8 before the pass and 2 after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- '--pass-pipeline=builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=3}))'
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-unroll-jam
func.func @times_eight(%x: i32) -> i32 {
  %result = affine.for %i = 0 to 3 iter_args(%so_far = %x) -> i32 {
    %doubled = arith.addi %so_far, %so_far : i32
    affine.yield %doubled : i32
  }
  return %result : i32
}
