// PASS: convert-math-to-spirv
// CAUSE: expm1 becomes exp(x) - 1, which loses all digits of a small x.
// WITNESS: x = 1.0e-38 gives 1.0e-38 before and 0.0 after
// CONFIRMED: Definition: expm1 of a tiny x is x, to within rounding
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --convert-math-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-math-to-spirv
func.func @growth(%x: f32) -> f32 {
  %0 = math.expm1 %x : f32
  return %0 : f32
}
