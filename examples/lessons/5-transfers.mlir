// Lesson 5: masked and rank-0 transfers.
//
// A transfer moves a whole vector. A lane that is past the end, or masked off, touches no memory and reads as the padding.
// TEST: run %s -e tail --arg "[1, 2, 3, 4, 5]" --arg 2 --trace
// SHOWS: = [3, 4, 5, -1]
// SHOWS: = [true, true, false, false]
// SHOWS: = [3, 4, -1, -1]

func.func @tail(%numbers: memref<5xi32>, %count: index) -> (vector<4xi32>, vector<4xi32>) {
  %start = arith.constant 2 : index
  %padding = arith.constant -1 : i32
  %padded = vector.transfer_read %numbers[%start], %padding : memref<5xi32>, vector<4xi32>
  %mask = vector.create_mask %count : vector<4xi1>
  %masked = vector.transfer_read %numbers[%start], %padding, %mask : memref<5xi32>, vector<4xi32>
  return %padded, %masked : vector<4xi32>, vector<4xi32>
}

// `in_bounds` is a promise that no lane is past the end. Breaking it is undefined behaviour.
// TEST: run %s -e promised --arg "[1, 2, 3, 4, 5]" --arg 2
// EXIT: 1
// SHOWS: undefined behaviour

func.func @promised(%numbers: memref<5xi32>, %start: index) -> vector<4xi32> {
  %padding = arith.constant -1 : i32
  %lanes = vector.transfer_read %numbers[%start], %padding {in_bounds = [true]} : memref<5xi32>, vector<4xi32>
  return %lanes : vector<4xi32>
}

// Rank 0 is not empty: it has one element, and needs no index. A permutation map of 0 copies it to every lane.
// TEST: run %s -e spread --arg 7 --trace
// SHOWS: = 7
// SHOWS: = [7, 7, 7, 7]

func.func @spread(%cell: memref<i32>) -> (vector<i32>, vector<4xi32>) {
  %padding = arith.constant -1 : i32
  %one = vector.transfer_read %cell[], %padding : memref<i32>, vector<i32>
  %all = vector.transfer_read %cell[], %padding {permutation_map = affine_map<() -> (0)>, in_bounds = [true]} : memref<i32>, vector<4xi32>
  return %one, %all : vector<i32>, vector<4xi32>
}
