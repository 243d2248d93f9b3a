// A buffer's descriptor is not to be taken for its elements.
// TEST: run %s
// EXIT: 2
// SHOWS: takes a buffer, but TOSA has only tensors
func.func @f() {
  %0 = memref.alloca() : memref<i32>
  %1 = "tosa.clz"(%0) : (memref<i32>) -> i32
  return
}
