// PASS: test-loop-unrolling
// CAUSE: A negative trip count gives the remainder loop a lower bound below the upper one.
// WITNESS: %lo = 7, %hi = 0: result 0: expected 0, got 1
// CONFIRMED: JIT: 0 before the pass and 1 after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-loop-unrolling=unroll-factor=2
// EXIT: 1
// SHOWS: verdict: miscompile in --test-loop-unrolling
func.func @f(%lo: i8, %hi: i8) -> i32 {
  %z = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %st = arith.constant 3 : i8
  %r = scf.for %i = %lo to %hi step %st iter_args(%n = %z) -> i32 : i8 {
    %m = arith.addi %n, %one : i32
    scf.yield %m : i32
  }
  return %r : i32
}
