// PASS: arith-expand
// CAUSE: The exponent is shifted into place, which turns 2^-127 into zero.
// WITNESS: %x = 6.0e-39: result 0: expected 5.877472e-39, got 0.0
// CONFIRMED: Definition: f8E8M0FNU has no zero: its bits 0x00 are 2^-127, which f32 holds exactly
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --arith-expand=include-f8e8m0
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-expand
func.func @f(%x: f8E8M0FNU) -> f32 {
  %r = arith.extf %x : f8E8M0FNU to f32
  return %r : f32
}
