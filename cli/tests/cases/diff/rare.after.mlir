memref.global @state : memref<i32> = dense<5>
func.func private @elsewhere()
func.func @two_keys(%a: i32, %b: i32) -> i1 {
  %no = arith.constant false
  return %no : i1
}
func.func @shifted_key(%x: i32) -> i1 {
  %no = arith.constant false
  return %no : i1
}
func.func @rounded_once(%x: i64) -> f32 {
  %wide = arith.sitofp %x : i64 to f64
  %r = arith.truncf %wide : f64 to f32
  return %r : f32
}
func.func @long_buffer(%m: memref<?xi8>) -> index {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi8>
  %byte = arith.index_castui %size : index to i8
  %r = arith.index_castui %byte : i8 to index
  return %r : index
}
func.func @asserts(%ok: i1) {
  return
}
func.func @reads_global() -> i32 {
  %x = arith.constant 5 : i32
  return %x : i32
}
func.func @reads_global_after_call(%x: i32) -> i32 {
  %state = memref.get_global @state : memref<i32>
  memref.store %x, %state[] : memref<i32>
  call @elsewhere() : () -> ()
  return %x : i32
}
