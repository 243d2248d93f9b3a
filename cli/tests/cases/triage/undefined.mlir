// TEST: triage %s --opt mlir-opt-22 --format json -- --cse
// SHOWS: "defined":false
// SHOWS: undefined.mlir:6:8: undefined behaviour: division by zero
func.func @halve(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %0 = arith.divui %x, %zero : i32
  return %0 : i32
}
