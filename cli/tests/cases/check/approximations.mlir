// The pass asks for approximations, so small errors and flushed subnormal numbers are its right. A NaN is not.
// TEST: check %s --opt mlir-opt-22 -- --test-math-polynomial-approximation
// EXIT: 1
// SHOWS: the meaning of @angle
// SHOWS: agree      @logarithm
// SHOWS: agree      @slope
func.func @logarithm(%x: f32) -> f32 {
  %y = math.log %x : f32
  return %y : f32
}

func.func @slope(%x: f32) -> f32 {
  %y = math.atan %x : f32
  return %y : f32
}

func.func @angle(%y: f32, %x: f32) -> f32 {
  %a = math.atan2 %y, %x : f32
  return %a : f32
}
