// PASS: convert-gpu-to-spirv
// CAUSE: a maximumf reduction becomes GroupNonUniformFMax, which drops a NaN.
// WITNESS: values = [0.0, NaN] gives NaN in both lanes before and 0.0 after
// CONFIRMED: Definition: maximumf gives NaN if any value is NaN, and GroupNonUniformFMax prefers a number
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --convert-gpu-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-gpu-to-spirv
!values = memref<2xf32, #spirv.storage_class<StorageBuffer>>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, GroupNonUniformArithmetic], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @largest(%values: !values) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>} {
      %lane = gpu.thread_id x
      %own = memref.load %values[%lane] : !values
      %all = gpu.subgroup_reduce maximumf %own : (f32) -> f32
      memref.store %all, %values[%lane] : !values
      gpu.return
    }
  }
}
