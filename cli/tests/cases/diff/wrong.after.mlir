func.func @fused(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = math.fma %a, %b, %c : f32
  return %r : f32
}
func.func @new_poison(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %a, %b overflow<nsw> : i32
  return %r : i32
}
func.func @new_division(%a: i32) -> i32 {
  %q = arith.divui %a, %a : i32
  return %a : i32
}
func.func @wrong_function(%x: f32) -> f32 {
  %r = math.tan %x : f32
  return %r : f32
}
func.func private @log(i32)
func.func @swapped_calls(%a: i32, %b: i32) {
  call @log(%b) : (i32) -> ()
  call @log(%a) : (i32) -> ()
  return
}
func.func @strided(%m: memref<2xi8, strided<[?], offset: ?>>, %x: i8) {
  affine.store %x, %m[0] : memref<2xi8, strided<[?], offset: ?>>
  return
}
func.func @regrouped(%a: f32, %b: f32, %c: f32) -> f32 {
  %r = arith.addf %a, %b : f32
  return %r : f32
}
