// PASS: convert-math-to-spirv
// CAUSE: a zero base goes to GL.Pow, which is undefined there unless the exponent is positive.
// WITNESS: x = 0.0, y = 0.0 gives 1.0 before and an undefined result after
// CONFIRMED: Definition: GL.Pow is undefined for x = 0 and y <= 0
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --convert-math-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-math-to-spirv
func.func @power(%x: f32, %y: f32) -> f32 {
  %0 = math.powf %x, %y : f32
  return %0 : f32
}
