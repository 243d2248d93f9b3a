// TEST: run %s --opt mlir-opt-22
// JIT:
// TEST: check %s --opt mlir-opt-22 -- --expand-strided-metadata --lower-affine --finalize-memref-to-llvm --convert-func-to-llvm --canonicalize
// SHOWS: verdict: agree
memref.global "private" @grid : memref<3x4xf32> = dense<[[0.5, 1.0, 2.0, 3.0], [4.0, 5.0e7, 6.0, 7.0], [8.0, 9.0, 1.0e-5, 11.0]]>
func.func private @printMemrefF32(memref<*xf32>)
func.func @main() {
  %c1 = arith.constant 1 : index
  %grid = memref.get_global @grid : memref<3x4xf32>
  %odd = memref.subview %grid[1, %c1] [2, 2] [1, 2] : memref<3x4xf32> to memref<2x2xf32, strided<[4, 2], offset: ?>>
  %turned = memref.transpose %odd (i, j) -> (j, i) : memref<2x2xf32, strided<[4, 2], offset: ?>> to memref<2x2xf32, strided<[2, 4], offset: ?>>
  %copy = memref.alloc() : memref<2x2xf32>
  memref.copy %turned, %copy : memref<2x2xf32, strided<[2, 4], offset: ?>> to memref<2x2xf32>
  %flat = memref.collapse_shape %copy [[0, 1]] : memref<2x2xf32> into memref<4xf32>
  %two = arith.constant 2.0 : f32
  %old = memref.atomic_rmw maximumf %two, %grid[%c1, %c1] : (f32, memref<3x4xf32>) -> f32
  %seven = arith.constant 7 : i32
  %cell = memref.alloca() : memref<i32>
  memref.store %seven, %cell[] : memref<i32>
  %older = memref.generic_atomic_rmw %cell[] : memref<i32> {
  ^bb0(%x: i32):
    %y = arith.addi %x, %x : i32
    memref.atomic_yield %y : i32
  }
  %newer = memref.load %cell[] : memref<i32>
  vector.print %older : i32
  vector.print %newer : i32
  %cube = memref.expand_shape %grid [[0], [1, 2]] output_shape [3, 2, 2] : memref<3x4xf32> into memref<3x2x2xf32>
  %a = memref.cast %turned : memref<2x2xf32, strided<[2, 4], offset: ?>> to memref<*xf32>
  %b = memref.cast %flat : memref<4xf32> to memref<*xf32>
  %c = memref.cast %cube : memref<3x2x2xf32> to memref<*xf32>
  call @printMemrefF32(%a) : (memref<*xf32>) -> ()
  call @printMemrefF32(%b) : (memref<*xf32>) -> ()
  call @printMemrefF32(%c) : (memref<*xf32>) -> ()
  memref.dealloc %copy : memref<2x2xf32>
  return
}
