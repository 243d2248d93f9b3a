// PASS: affine-loop-unroll
// CAUSE: The cleanup loop of an affine loop whose lower bound is above its upper one starts below the upper bound, and runs.
// WITNESS: start = 2 gives 0 before and 3 after
// CONFIRMED: JIT: prints 0 before the pass and 3 after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- '--pass-pipeline=builtin.module(func.func(affine-loop-unroll{unroll-factor=4}))'
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-unroll
func.func @trips(%start: index) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = affine.for %i = %start to 1 iter_args(%so_far = %zero) -> i32 {
    %next = arith.addi %so_far, %one : i32
    affine.yield %next : i32
  }
  return %count : i32
}
