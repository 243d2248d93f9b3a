memref.global "private" @last_0 : memref<i8> = dense<0>
func.func @remember(%x: i8) {
  %m = memref.get_global @last_0 : memref<i8>
  memref.store %x, %m[] : memref<i8>
  return
}

memref.global "private" @total_0 : memref<i16> = dense<7>
func.func @count(%x: i16) {
  %m = memref.get_global @total_0 : memref<i16>
  %old = memref.atomic_rmw ori %x, %m[] : (i16, memref<i16>) -> i16
  return
}

memref.global @result_0 : memref<i32> = dense<0>
func.func @publish(%x: i32) {
  %m = memref.get_global @result_0 : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return
}
