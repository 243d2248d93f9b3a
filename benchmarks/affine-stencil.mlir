// SIZES: 2 20
// PEER: interpreter
func.func @main() -> i32 {
  %m = memref.alloc() : memref<258x258xf64>
  %quarter = arith.constant 0.25 : f64
  affine.for %i = 0 to 258 {
    affine.for %j = 0 to 258 {
      %k = affine.apply affine_map<(i, j) -> ((i * 7 + j) mod 31)>(%i, %j)
      %w = arith.index_cast %k : index to i32
      %x = arith.sitofp %w : i32 to f64
      affine.store %x, %m[%i, %j] : memref<258x258xf64>
    }
  }
  affine.for %t = 0 to $N {
    affine.for %i = 1 to 257 {
      affine.for %j = 1 to 257 {
        %a = affine.load %m[%i - 1, %j] : memref<258x258xf64>
        %b = affine.load %m[%i + 1, %j] : memref<258x258xf64>
        %c = affine.load %m[%i, %j - 1] : memref<258x258xf64>
        %d = affine.load %m[%i, %j + 1] : memref<258x258xf64>
        %ab = arith.addf %a, %b : f64
        %cd = arith.addf %c, %d : f64
        %s = arith.addf %ab, %cd : f64
        %x = arith.mulf %s, %quarter : f64
        affine.store %x, %m[%i, %j] : memref<258x258xf64>
      }
    }
  }
  %x = affine.load %m[100, 100] : memref<258x258xf64>
  %r = arith.fptosi %x : f64 to i32
  return %r : i32
}
