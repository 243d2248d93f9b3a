// PASS: scf-for-loop-range-folding
// CAUSE: An addend is folded into both bounds, and the loop is empty if only the upper one wraps.
// WITNESS: offset = 126 gives 127 before and 0 after
// CONFIRMED: JIT: prints 127 before the pass and 0 after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --scf-for-loop-range-folding
// EXIT: 1
// SHOWS: verdict: miscompile in --scf-for-loop-range-folding
func.func @last(%offset: i8) -> i8 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%latest = %c0) -> i8 : i8 {
    %moved = arith.addi %i, %offset : i8
    scf.yield %moved : i8
  }
  return %r : i8
}
