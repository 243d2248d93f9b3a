// A private global is followed under a new name. A public one that is gone cannot be compared.
// TEST: diff %s renamed-globals.after.mlir
// EXIT: 1
// SHOWS: the meaning of @count
// SHOWS: agree      @remember
// SHOWS: unchecked  @publish: in the target: unsupported: the global `@result`, which a pass has removed or renamed
memref.global "private" @last : memref<i8> = dense<0>
func.func @remember(%x: i8) {
  %m = memref.get_global @last : memref<i8>
  memref.store %x, %m[] : memref<i8>
  return
}

memref.global "private" @total : memref<i16> = dense<7>
func.func @count(%x: i16) {
  %m = memref.get_global @total : memref<i16>
  %old = memref.atomic_rmw addi %x, %m[] : (i16, memref<i16>) -> i16
  return
}

memref.global @result : memref<i32> = dense<0>
func.func @publish(%x: i32) {
  %m = memref.get_global @result : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}
