// SIZES: 50 500
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %threads = arith.constant 128 : index
  %blocks = arith.constant $N : index
  %out = memref.alloc() : memref<${N}xi32>
  gpu.launch blocks(%b, %by, %bz) in (%gx = %blocks, %gy = %c1, %gz = %c1) threads(%t, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1)
      workgroup(%shared : memref<128xi32, #gpu.address_space<workgroup>>) {
    %own = arith.index_cast %t : index to i32
    memref.store %own, %shared[%t] : memref<128xi32, #gpu.address_space<workgroup>>
    affine.for %level = 1 to 8 {
      gpu.barrier
      %half = arith.shrui %threads, %level : index
      %active = arith.cmpi ult, %t, %half : index
      scf.if %active {
        %other = arith.addi %t, %half : index
        %x = memref.load %shared[%t] : memref<128xi32, #gpu.address_space<workgroup>>
        %y = memref.load %shared[%other] : memref<128xi32, #gpu.address_space<workgroup>>
        %s = arith.addi %x, %y : i32
        memref.store %s, %shared[%t] : memref<128xi32, #gpu.address_space<workgroup>>
      }
    }
    gpu.barrier
    %total = memref.load %shared[%c0] : memref<128xi32, #gpu.address_space<workgroup>>
    memref.store %total, %out[%b] : memref<${N}xi32>
    gpu.terminator
  }
  %r = memref.load %out[%c0] : memref<${N}xi32>
  return %r : i32
}
