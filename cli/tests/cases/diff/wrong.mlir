// TEST: diff %s wrong.after.mlir --opt mlir-opt-22
// EXIT: 1
// SHOWS: @fused
// SHOWS: @new_poison
// SHOWS: got poison
// SHOWS: @new_division
// SHOWS: division by zero
// SHOWS: @wrong_function
// SHOWS: @swapped_calls
// SHOWS: an argument of @log
// SHOWS: @strided
// SHOWS: argument 0: 
// SHOWS: @regrouped
func.func @fused(%a: f32, %b: f32, %c: f32) -> f32 {
  %p = arith.mulf %a, %b : f32
  %r = arith.addf %p, %c : f32
  return %r : f32
}
func.func @new_poison(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %a, %b : i32
  return %r : i32
}
func.func @new_division(%a: i32) -> i32 {
  return %a : i32
}
func.func @wrong_function(%x: f32) -> f32 {
  %r = math.sin %x : f32
  return %r : f32
}
func.func private @log(i32)
func.func @swapped_calls(%a: i32, %b: i32) {
  call @log(%a) : (i32) -> ()
  call @log(%b) : (i32) -> ()
  return
}
func.func @strided(%m: memref<2xi8, strided<[?], offset: ?>>, %x: i8) {
  affine.store %x, %m[1] : memref<2xi8, strided<[?], offset: ?>>
  return
}
func.func @regrouped(%a: f32, %b: f32, %c: f32) -> f32 {
  %s = arith.addf %a, %b fastmath<reassoc> : f32
  %r = arith.addf %s, %c fastmath<reassoc> : f32
  return %r : f32
}
