// TEST: run %s --opt mlir-opt-22 -e promised --arg [1,2,3] --arg 2
// EXIT: 1
// SHOWS: index 3 is outside dimension 0, of size 3
func.func @promised(%t: tensor<3xi32>, %at: index) -> vector<2xi32> {
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%at], %pad {in_bounds = [true]} : tensor<3xi32>, vector<2xi32>
  return %v : vector<2xi32>
}

// A load may run on into the next row, but not out of the allocation.
// TEST: run %s --opt mlir-opt-22 -e across --arg [[1,2],[3,4]] --arg 0
// SHOWS: [2, 3]
// TEST: run %s --opt mlir-opt-22 -e across --arg [[1,2],[3,4]] --arg 1
// EXIT: 1
// SHOWS: index 2 is outside dimension 1, of size 2
func.func @across(%m: memref<2x2xi32>, %row: index) -> vector<2xi32> {
  %c1 = arith.constant 1 : index
  %v = vector.load %m[%row, %c1] : memref<2x2xi32>, vector<2xi32>
  return %v : vector<2xi32>
}

// TEST: run %s --opt mlir-opt-22 -e lane --arg [1,2] --arg 2
// SHOWS: poison
func.func @lane(%v: vector<2xi32>, %at: index) -> i32 {
  %lane = vector.extract %v[%at] : i32 from vector<2xi32>
  return %lane : i32
}

// The masked write gives a new tensor and leaves the old one alone.
// TEST: run %s --opt mlir-opt-22 -e written --arg [1,2,3] --arg [true,false,true]
// SHOWS: [1, 7, 3]
// SHOWS: [1, 2, 3]
func.func @written(%t: tensor<3xi32>, %mask: vector<3xi1>) -> (tensor<3xi32>, tensor<3xi32>) {
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<[7, 8, 9]> : vector<3xi32>
  %new = vector.mask %mask { vector.transfer_write %v, %t[%c1] : vector<3xi32>, tensor<3xi32> } : vector<3xi1> -> tensor<3xi32>
  return %new, %t : tensor<3xi32>, tensor<3xi32>
}

// The base plus the lane does not wrap.
// TEST: run %s --opt mlir-opt-22 -e active --arg 254 --arg 255
// SHOWS: [true, false, false, false]
func.func @active(%base: i8, %bound: i8) -> vector<4xi1> {
  %active = llvm.intr.get.active.lane.mask %base, %bound : i8, i8 to vector<4xi1>
  return %active : vector<4xi1>
}

// A lane that is not enabled does not divide.
// TEST: run %s --opt mlir-opt-22 -e predicated --arg [8,9,10,11] --arg [2,0,5,0] --arg [true,false,true,true] --arg 3
// SHOWS: [4, poison, 2, poison]
// SHOWS: [4, 9, 2, 11]
// TEST: run %s --opt mlir-opt-22 -e predicated --arg 1 --arg 1 --arg true --arg 5
// EXIT: 1
// SHOWS: the vector length is 5
func.func @predicated(%v: vector<4xi32>, %by: vector<4xi32>, %mask: vector<4xi1>, %length: i32) -> (vector<4xi32>, vector<4xi32>) {
  %0 = "llvm.intr.vp.sdiv"(%v, %by, %mask, %length) : (vector<4xi32>, vector<4xi32>, vector<4xi1>, i32) -> vector<4xi32>
  %1 = "llvm.intr.vp.merge"(%mask, %0, %v, %length) : (vector<4xi1>, vector<4xi32>, vector<4xi32>, i32) -> vector<4xi32>
  return %0, %1 : vector<4xi32>, vector<4xi32>
}
