// PASS: math-expand-ops
// CAUSE: `math.fma` becomes a multiplication and an addition, which round twice.
// WITNESS: %a = 1.896e18, %b = -2.6e-14, %c = 70000.0: result 0: expected 20703.998, got 20704.0
// CONFIRMED: JIT: the bits are 1185005567 before the pass and 1185005568 after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @f(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = math.fma %a, %b, %c : f32
  return %r : f32
}
