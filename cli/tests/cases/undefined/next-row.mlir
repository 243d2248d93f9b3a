// The element lies inside the allocation, but not inside its row.
// TEST: run %s --arg 3
// EXIT: 1
// SHOWS: index 3 is outside dimension 1, of size 3
// TEST: run %s --arg -1
// EXIT: 1
// SHOWS: index -1 is outside dimension 1, of size 3
// TEST: run %s --arg 2
// SHOWS: 7
func.func @main(%column: index) -> i32 {
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : i32
  %m = memref.alloc() : memref<4x3xi32>
  memref.store %c7, %m[%c1, %column] : memref<4x3xi32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x3xi32> into memref<12xi32>
  %c5 = arith.constant 5 : index
  %r = memref.load %flat[%c5] : memref<12xi32>
  return %r : i32
}
