// TEST: opt %s --split-input-file
// EXIT: 2
// SHOWS: the syntax of `toy.print` is not known
// SHOWS: --opt
// SHOWS: expected one of eq, ne, slt
// SHOWS: `func.return` has operands that do not fit the types written
// SHOWS: `linalg.powf` is not defined for these operands
toy.print
// -----
func.func @predicate(%a: i32) {
  %0 = arith.cmpi less, %a, %a : i32
  return
}
// -----
func.func @count(%a: i32) -> (i32, i32) {
  return %a, %a : i32
}
// -----
func.func @integers(%m: memref<2xi32>) {
  linalg.powf ins(%m, %m : memref<2xi32>, memref<2xi32>) outs(%m : memref<2xi32>)
  return
}
