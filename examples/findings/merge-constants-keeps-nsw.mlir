// PASS: canonicalize
// CAUSE: Two constants are added with wrapping, yet the merged addition keeps `nsw`.
// WITNESS: %x = -73: result 0: expected 127, got poison
// CONFIRMED: Definition: neither source addition overflows, and `x + -56` with `nsw` does, which is poison
// FOUND: check of a program written to probe the pass
// UPSTREAM: llvm/llvm-project#140328
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @f(%x: i8) -> i8 {
  %c = arith.constant 100 : i8
  %s = arith.addi %x, %c overflow<nsw> : i8
  %r = arith.addi %s, %c overflow<nsw> : i8
  return %r : i8
}
