// For lesson 4: a correct bufferization.
func.func @replace_first(%numbers: memref<3xi32>) -> (memref<3xi32>, i32) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %changed = memref.alloc() : memref<3xi32>
  memref.copy %numbers, %changed : memref<3xi32> to memref<3xi32>
  memref.store %zero, %changed[%first] : memref<3xi32>
  %old = memref.load %numbers[%first] : memref<3xi32>
  return %changed, %old : memref<3xi32>, i32
}
