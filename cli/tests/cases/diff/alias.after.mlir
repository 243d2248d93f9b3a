func.func @forwarded(%a: memref<?xi32, strided<[?]>>, %b: memref<?xi32, strided<[?]>>) -> i32 {
  %i = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  memref.store %one, %a[%i] : memref<?xi32, strided<[?]>>
  memref.store %two, %b[%i] : memref<?xi32, strided<[?]>>
  return %one : i32
}

func.func @promised(%a: memref<i32> {llvm.noalias}, %b: memref<i32>) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  memref.store %one, %a[] : memref<i32>
  memref.store %two, %b[] : memref<i32>
  return %one : i32
}
