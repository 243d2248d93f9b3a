// PASS: convert-gpu-to-spirv
// CAUSE: without 16-bit storage two f16 share each f32 of a buffer, but a tile's index and stride still count f16.
// WITNESS: any tile is copied before, and is read past the end of its buffer after
// CONFIRMED: Definition: CooperativeMatrixLoad's stride counts what the pointer points to, here f32
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-gpu-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-gpu-to-spirv
!tile = memref<16x16xf16, #spirv.storage_class<StorageBuffer>>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [Shader, CooperativeMatrixKHR, Float16], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_cooperative_matrix]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @copy(%from: !tile, %to: !tile) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = arith.constant 0 : index
      %tile = gpu.subgroup_mma_load_matrix %from[%i, %i] {leadDimension = 16 : index} : !tile -> !gpu.mma_matrix<16x16xf16, "COp">
      gpu.subgroup_mma_store_matrix %tile, %to[%i, %i] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, !tile
      gpu.return
    }
  }
}
