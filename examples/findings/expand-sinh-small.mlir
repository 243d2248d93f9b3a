// PASS: math-expand-ops
// CAUSE: `(exp(x) - exp(-x)) / 2` cancels to zero for small x.
// WITNESS: %x = 1.0e-38: result 0: expected 1.0e-38, got 0.0
// CONFIRMED: JIT: 1e-38 before the pass and 0 after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @f(%x: f32) -> f32 {
  %r = math.sinh %x : f32
  return %r : f32
}
