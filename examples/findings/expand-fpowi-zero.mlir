// PASS: math-expand-ops
// CAUSE: The test for a base of -0.0 is a float comparison, which +0.0 passes too.
// WITNESS: %a = 0.0: result 0: expected 0x7F800000, got 0xFF800000
// CONFIRMED: JIT: inf before the pass and -inf after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @f(%a: f32) -> f32 {
  %n = arith.constant -3 : i32
  %r = math.fpowi %a, %n : f32, i32
  return %r : f32
}
