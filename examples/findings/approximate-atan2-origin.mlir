// PASS: test-math-polynomial-approximation
// CAUSE: The approximation of atan2 gives NaN at the origin.
// WITNESS: y = 0.0, x = 0.0 gives 0.0 before and NaN after
// CONFIRMED: JIT: prints 0 before the pass and nan after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-math-polynomial-approximation
// EXIT: 1
// SHOWS: verdict: miscompile in --test-math-polynomial-approximation
func.func @angle(%y: f32, %x: f32) -> f32 {
  %r = math.atan2 %y, %x : f32
  return %r : f32
}
