func.func @never_defined(%a: i32) -> i32 {
  return %a : i32
}
func.func @no_output(%a: i32) -> i32 {
  return %a : i32
}
func.func @opaque(%a: i32) -> i32 {
  %r = arith.addi %a, %a : i32
  return %r : i32
}
func.func @endless() {
  cf.br ^again
  ^again:
  cf.br ^again
}
