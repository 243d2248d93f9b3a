// TEST: diff %s right.after.mlir --opt mlir-opt-22
// EXIT: 0
// SHOWS: verdict: agree
func.func @contracted(%a: f32, %b: f32, %c: f32) -> f32 {
  %p = arith.mulf %a, %b fastmath<contract> : f32
  %r = arith.addf %p, %c fastmath<contract> : f32
  return %r : f32
}
func.func @regrouped(%a: f32, %b: f32, %c: f32) -> f32 {
  %s = arith.addf %a, %b fastmath<reassoc> : f32
  %r = arith.addf %s, %c fastmath<reassoc> : f32
  return %r : f32
}
func.func @reciprocal(%a: f16, %b: f16) -> f16 {
  %r = arith.divf %a, %b fastmath<arcp> : f16
  return %r : f16
}
func.func @either_zero(%a: f32, %b: f32) -> f32 {
  %r = arith.maxnumf %a, %b : f32
  return %r : f32
}
func.func @less_poison(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %a, %b overflow<nsw> : i32
  return %r : i32
}
func.func @less_undefined(%a: i32) -> i32 {
  %r = arith.divui %a, %a : i32
  return %r : i32
}
