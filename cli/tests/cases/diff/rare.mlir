// Each function of the target is wrong only on inputs that chance does not find.
// TEST: diff %s rare.after.mlir --opt mlir-opt-22
// EXIT: 1
// SHOWS: changes the meaning of @two_keys
// SHOWS: changes the meaning of @shifted_key
// SHOWS: %x = 944448
// SHOWS: changes the meaning of @rounded_once
// SHOWS: changes the meaning of @long_buffer
// SHOWS: changes the meaning of @asserts
// SHOWS: assertion failed: zero, but the target returns
// SHOWS: changes the meaning of @reads_global
// SHOWS: changes the meaning of @reads_global_after_call
memref.global @state : memref<i32> = dense<5>
func.func private @elsewhere()
func.func @two_keys(%a: i32, %b: i32) -> i1 {
  %first = arith.constant 123456 : i32
  %second = arith.constant -98765 : i32
  %x = arith.cmpi eq, %a, %first : i32
  %y = arith.cmpi eq, %b, %second : i32
  %both = arith.andi %x, %y : i1
  return %both : i1
}
func.func @shifted_key(%x: i32) -> i1 {
  %shift = arith.constant 55555 : i32
  %key = arith.constant 1000003 : i32
  %sum = arith.addi %x, %shift : i32
  %hit = arith.cmpi eq, %sum, %key : i32
  return %hit : i1
}
func.func @rounded_once(%x: i64) -> f32 {
  %r = arith.sitofp %x : i64 to f32
  return %r : f32
}
func.func @long_buffer(%m: memref<?xi8>) -> index {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi8>
  return %size : index
}
func.func @asserts(%ok: i1) {
  cf.assert %ok, "zero"
  return
}
func.func @reads_global() -> i32 {
  %state = memref.get_global @state : memref<i32>
  %x = memref.load %state[] : memref<i32>
  return %x : i32
}
func.func @reads_global_after_call(%x: i32) -> i32 {
  %state = memref.get_global @state : memref<i32>
  memref.store %x, %state[] : memref<i32>
  call @elsewhere() : () -> ()
  %y = memref.load %state[] : memref<i32>
  return %y : i32
}
