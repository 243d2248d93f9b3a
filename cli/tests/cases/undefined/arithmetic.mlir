// TEST: run %s --opt mlir-opt-22 -e remainder --arg -128 --arg -1
// EXIT: 1
// SHOWS: signed division overflows
// SHOWS: operand 0 of arith.remsi: -128 : i8
// TEST: run %s --opt mlir-opt-22 -e remainder --arg 1 --arg 0
// EXIT: 1
// SHOWS: division by zero
func.func @remainder(%a: i8, %b: i8) -> i8 {
  %r = arith.remsi %a, %b : i8
  return %r : i8
}

// TEST: run %s --opt mlir-opt-22 -e edges --arg 127 --arg 8 --arg 128.0
// EXIT: 0
// SHOWS: poison
// SHOWS: poison
// SHOWS: poison
// SHOWS: -128
// TEST: run %s --opt mlir-opt-22 -e edges --arg 126 --arg 7 --arg -128.9
// EXIT: 0
// SHOWS: 127
// SHOWS: 0
// SHOWS: -128
// SHOWS: 127
func.func @edges(%a: i8, %amount: i8, %x: f32) -> (i8, i8, i8, i8) {
  %one = arith.constant 1 : i8
  %signed = arith.addi %a, %one overflow<nsw> : i8
  %shifted = arith.shli %a, %amount : i8
  %whole = arith.fptosi %x : f32 to i8
  %unsigned = arith.addi %a, %one overflow<nuw> : i8
  return %signed, %shifted, %whole, %unsigned : i8, i8, i8, i8
}

// Undefined bits can be masked away, and poison cannot.
// TEST: run %s --opt mlir-opt-22 -e masked
// EXIT: 0
// SHOWS: 0x5 with undefined bits 0xf0
// SHOWS: 0
// SHOWS: poison
func.func @masked() -> (i8, i8, i8) {
  %m = memref.alloca() : memref<i8>
  %fresh = memref.load %m[] : memref<i8>
  %high = arith.constant 0xf0 : i8
  %five = arith.constant 5 : i8
  %zero = arith.constant 0 : i8
  %poison = ub.poison : i8
  %kept = arith.andi %fresh, %high : i8
  %merged = arith.ori %kept, %five : i8
  %none = arith.andi %fresh, %zero : i8
  %still = arith.andi %poison, %zero : i8
  return %merged, %none, %still : i8, i8, i8
}

// TEST: run %s --opt mlir-opt-22 -e positive --arg 0
// EXIT: 1
// SHOWS: assertion failed: not positive
func.func @positive(%x: i32) {
  %zero = arith.constant 0 : i32
  %ok = arith.cmpi sgt, %x, %zero : i32
  cf.assert %ok, "not positive"
  return
}

// TEST: run %s --opt mlir-opt-22 -e spin --max-steps 1000
// EXIT: 3
// SHOWS: more than the limit of 1000 steps
func.func @spin() {
  cf.br ^again
^again:
  cf.br ^again
}

// TEST: run %s --opt mlir-opt-22 -e descend
// EXIT: 3
// SHOWS: calls nest deeper than the limit
func.func @descend() {
  call @descend() : () -> ()
  return
}
