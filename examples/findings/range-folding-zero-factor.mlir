// PASS: scf-for-loop-range-folding
// CAUSE: A multiplier that may be zero or negative is folded into the bounds and the step.
// WITNESS: %m = 0, %k = 0: undefined behaviour: the step of a loop is 0, but must be positive
// CONFIRMED: Definition: the step of `scf.for` must be positive
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#56235
// TEST: check %s --opt mlir-opt-22 -- --scf-for-loop-range-folding
// EXIT: 1
// SHOWS: verdict: miscompile in --scf-for-loop-range-folding
func.func @f(%m: memref<i32>, %k: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  scf.for %i = %c0 to %c3 step %c1 : i32 {
    %x = arith.muli %i, %k : i32
    memref.store %x, %m[] : memref<i32>
  }
  return
}
