// TEST: diff %s unknown.after.mlir --opt mlir-opt-22
// EXIT: 3
// SHOWS: @never_defined: the source is undefined on every input
// SHOWS: @no_output: the source defines none of its outputs
// SHOWS: @opaque: a difference that the unknown operation `own.twice` could explain
// SHOWS: @endless: in the target, the function does not finish
func.func @never_defined(%a: i32) -> i32 {
  %z = arith.constant 0 : i32
  %r = arith.divui %a, %z : i32
  return %r : i32
}
func.func @no_output(%a: i32) -> i32 {
  %r = ub.poison : i32
  return %r : i32
}
func.func @opaque(%a: i32) -> i32 {
  %r = "own.twice"(%a) : (i32) -> i32
  return %r : i32
}
func.func @endless() {
  return
}
