// An argument or a result whose layout map has been applied holds the same elements elsewhere.
// TEST: check %s --opt mlir-opt-22 -- --normalize-memrefs
// SHOWS: agree      @tiled
// SHOWS: agree      @transposed
// SHOWS: agree      @spread
// SHOWS: verdict: agree
#tiles = affine_map<(i) -> (i floordiv 4, i mod 4)>
#columns = affine_map<(i, j) -> (j, i)>
#every_third = affine_map<(i) -> (i * 3 + 1)>

func.func @tiled(%from: memref<7xi32, #tiles>) -> memref<7xi32, #tiles> {
  %to = memref.alloc() : memref<7xi32, #tiles>
  affine.for %i = 0 to 7 {
    %x = affine.load %from[6 - %i] : memref<7xi32, #tiles>
    affine.store %x, %to[%i] : memref<7xi32, #tiles>
  }
  return %to : memref<7xi32, #tiles>
}

func.func @transposed(%m: memref<3x3xi32, #columns>, %x: i32) {
  affine.store %x, %m[0, 2] : memref<3x3xi32, #columns>
  return
}

func.func @spread(%m: memref<3xi32, #every_third>, %x: i32) {
  affine.store %x, %m[2] : memref<3xi32, #every_third>
  return
}
