// For lesson 4: a wrong bufferization.
func.func @replace_first(%numbers: memref<3xi32>) -> (memref<3xi32>, i32) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  memref.store %zero, %numbers[%first] : memref<3xi32>
  %old = memref.load %numbers[%first] : memref<3xi32>
  return %numbers, %old : memref<3xi32>, i32
}
