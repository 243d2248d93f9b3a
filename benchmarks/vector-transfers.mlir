// SIZES: 10 100
// PEER: jit
func.func @main() -> i32 {
  %c7 = arith.constant 7 : index
  %pad = arith.constant 0.0 : f32
  %half = arith.constant dense<0.5> : vector<16xf32>
  %m = memref.alloc() : memref<64x1000xf32>
  linalg.fill ins(%pad : f32) outs(%m : memref<64x1000xf32>)
  affine.for %t = 0 to $N {
    affine.for %i = 0 to 64 {
      affine.for %j = 0 to 1000 step 16 {
        %x = vector.transfer_read %m[%i, %j], %pad : memref<64x1000xf32>, vector<16xf32>
        %y = arith.addf %x, %half : vector<16xf32>
        %z = arith.maximumf %y, %x : vector<16xf32>
        vector.transfer_write %z, %m[%i, %j] : vector<16xf32>, memref<64x1000xf32>
      }
    }
  }
  %x = memref.load %m[%c7, %c7] : memref<64x1000xf32>
  %r = arith.fptosi %x : f32 to i32
  return %r : i32
}
