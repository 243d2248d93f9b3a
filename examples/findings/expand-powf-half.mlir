// PASS: math-expand-ops
// CAUSE: A power of 0.5 becomes a square root, which differs at -infinity and -0.0.
// WITNESS: %a = 0xFF800000: result 0: expected 0x7F800000, got 0x7FC00000
// CONFIRMED: JIT: inf before the pass and -nan after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @f(%a: f32) -> f32 {
  %n = arith.constant 0.5 : f32
  %r = math.powf %a, %n : f32
  return %r : f32
}
