// PASS: affine-loop-unroll-jam
// CAUSE: each copy of a sum starts from the loop's initial value, so that value is counted once for each copy.
// WITNESS: start = 1, term = 0 gives 1 before and 2 after
// CONFIRMED: Definition: the initial value of `affine.for` is bound once, before the first iteration
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --pass-pipeline=builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-unroll-jam
func.func @add_four_times(%start: i32, %term: i32) -> i32 {
  %total = affine.for %i = 0 to 4 iter_args(%sum = %start) -> i32 {
    %next = arith.addi %sum, %term : i32
    affine.yield %next : i32
  }
  return %total : i32
}
