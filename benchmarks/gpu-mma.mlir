// SIZES: 100 1000
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">
memref.global constant @tile : memref<16x16xf16> = dense<0.5>
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %zero = arith.constant 0.0 : f32
  %tile = memref.get_global @tile : memref<16x16xf16>
  %out = memref.alloc() : memref<16x16xf32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %start = gpu.subgroup_mma_constant_matrix %zero : !c
    %sum = affine.for %k = 0 to $N iter_args(%acc = %start) -> !c {
      %a = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !a
      %b = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !b
      %next = gpu.subgroup_mma_compute %a, %b, %acc : !a, !b -> !c
      affine.yield %next : !c
    }
    gpu.subgroup_mma_store_matrix %sum, %out[%c0, %c0] {leadDimension = 16 : index} : !c, memref<16x16xf32>
    gpu.terminator
  }
  %x = memref.load %out[%c0, %c0] : memref<16x16xf32>
  %r = arith.fptosi %x : f32 to i32
  return %r : i32
}
