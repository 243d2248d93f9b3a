// PASS: test-math-polynomial-approximation
// CAUSE: The approximation of exp converts a NaN to an integer, and multiplies by the power of two that it makes of that.
// WITNESS: NaN gives NaN before and poison after
// CONFIRMED: Definition: the `llvm.fptosi` that `arith.fptosi` becomes is poison for a NaN
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-math-polynomial-approximation
// EXIT: 1
// SHOWS: verdict: miscompile in --test-math-polynomial-approximation
func.func @growth(%x: f32) -> f32 {
  %r = math.exp %x : f32
  return %r : f32
}
