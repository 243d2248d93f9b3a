// PASS: math-expand-ops
// CAUSE: `log(x + sqrt(x * x + 1))` cancels to `log(0)` for large negative x.
// WITNESS: %x = -8000000.0: result 0: expected -16.588099, got 0xFF800000
// CONFIRMED: JIT: -16.5881 before the pass and -inf after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @f(%x: f32) -> f32 {
  %r = math.asinh %x : f32
  return %r : f32
}
