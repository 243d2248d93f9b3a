// SIZES: 200 2000
// PEER: jit
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %seven = arith.constant 7 : i32
  %from = memref.alloc() : memref<${N}x512xi32>
  %to = memref.alloc() : memref<512x${N}xi32>
  linalg.fill ins(%seven : i32) outs(%from : memref<${N}x512xi32>)
  affine.parallel (%i, %j) = (0, 0) to ($N, 512) {
    %x = affine.load %from[%i, %j] : memref<${N}x512xi32>
    affine.store %x, %to[%j, %i] : memref<512x${N}xi32>
  }
  %r = memref.load %to[%c1, %c1] : memref<512x${N}xi32>
  return %r : i32
}
