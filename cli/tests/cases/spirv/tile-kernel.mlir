// A kernel with no launch, whose tiles become cooperative matrices.
// TEST: check %s --opt mlir-opt-22 -- --convert-gpu-to-spirv
// SHOWS: verdict: agree
!tile = memref<16x16xf16, #spirv.storage_class<StorageBuffer>>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [Shader, CooperativeMatrixKHR, Float16, StorageBuffer16BitAccess], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_cooperative_matrix, SPV_KHR_16bit_storage]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @accumulate(%a: !tile, %b: !tile, %c: !tile) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>, known_grid_size = array<i32: 1, 1, 1>} {
      %i = arith.constant 0 : index
      %left = gpu.subgroup_mma_load_matrix %a[%i, %i] {leadDimension = 16 : index} : !tile -> !gpu.mma_matrix<16x16xf16, "AOp">
      %right = gpu.subgroup_mma_load_matrix %b[%i, %i] {leadDimension = 16 : index, transpose} : !tile -> !gpu.mma_matrix<16x16xf16, "BOp">
      %old = gpu.subgroup_mma_load_matrix %c[%i, %i] {leadDimension = 16 : index} : !tile -> !gpu.mma_matrix<16x16xf16, "COp">
      %new = gpu.subgroup_mma_compute %left, %right, %old : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
      gpu.subgroup_mma_store_matrix %new, %c[%i, %i] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, !tile
      gpu.return
    }
  }
}
