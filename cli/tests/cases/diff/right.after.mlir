func.func @contracted(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = math.fma %a, %b, %c : f32
  return %r : f32
}
func.func @regrouped(%a: f32, %b: f32, %c: f32) -> f32 {
  %s = arith.addf %b, %c : f32
  %r = arith.addf %a, %s : f32
  return %r : f32
}
func.func @reciprocal(%a: f16, %b: f16) -> f16 {
  %one = arith.constant 1.0 : f16
  %i = arith.divf %one, %b : f16
  %r = arith.mulf %a, %i : f16
  return %r : f16
}
func.func @either_zero(%a: f32, %b: f32) -> f32 {
  %above = arith.cmpf ogt, %a, %b : f32
  %nan = arith.cmpf uno, %b, %b : f32
  %first = arith.ori %above, %nan : i1
  %r = arith.select %first, %a, %b : f32
  return %r : f32
}
func.func @less_poison(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %b, %a : i32
  return %r : i32
}
func.func @less_undefined(%a: i32) -> i32 {
  %r = arith.constant 1 : i32
  return %r : i32
}
