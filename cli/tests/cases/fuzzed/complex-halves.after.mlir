func.func @f(%halves: memref<3xcomplex<i8>>) {
  return
}
