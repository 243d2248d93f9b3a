// TEST: diff %s encodings.after.mlir --opt mlir-opt-22 -e nibble
// SHOWS: verdict: agree
// TEST: diff %s encodings.after.mlir --opt mlir-opt-22 -e clobbers_neighbour
// EXIT: 1
// SHOWS: verdict: miscompile
// TEST: diff %s encodings.after.mlir --opt mlir-opt-22 -e flattened
// SHOWS: verdict: agree
// TEST: diff %s encodings.after.mlir --opt mlir-opt-22 -e drops_carry
// EXIT: 1
// SHOWS: verdict: miscompile
// TEST: diff %s encodings.after.mlir --opt mlir-opt-22 -e global
// SHOWS: verdict: agree
// TEST: diff %s encodings.after.mlir --opt mlir-opt-22 -e low_half
// SHOWS: verdict: agree
func.func @nibble(%m: memref<3x3xi4>) -> i4 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = memref.load %m[%c1, %c2] : memref<3x3xi4>
  return %x : i4
}

func.func @clobbers_neighbour(%m: memref<8xi4>, %x: i4) {
  %c2 = arith.constant 2 : index
  memref.store %x, %m[%c2] : memref<8xi4>
  return
}

func.func @flattened(%m: memref<2x3xf32>, %v: vector<1x3xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  vector.store %v, %m[%c1, %c0] : memref<2x3xf32>, vector<1x3xf32>
  return
}

func.func @drops_carry(%a: i64, %b: i64) -> i64 {
  %sum = arith.addi %a, %b : i64
  return %sum : i64
}

memref.global @pair : memref<2xi4> = dense<[1, 2]>
func.func @global() {
  %c1 = arith.constant 1 : index
  %x = arith.constant 7 : i4
  %m = memref.get_global @pair : memref<2xi4>
  memref.store %x, %m[%c1] : memref<2xi4>
  return
}

func.func @low_half(%m: memref<?xi64>, %at: index) -> i32 {
  %wide = memref.load %m[%at] : memref<?xi64>
  %low = arith.trunci %wide : i64 to i32
  return %low : i32
}
