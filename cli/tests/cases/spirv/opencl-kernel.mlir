// For OpenCL the converted module is nested in the old one, whose kernel becomes an empty stub.
// TEST: check %s --opt mlir-opt-22 -- --convert-gpu-to-spirv
// SHOWS: verdict: agree
!floats = memref<?xf32, #spirv.storage_class<CrossWorkgroup>>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Kernel, Addresses, GroupNonUniformArithmetic], []>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @share(%values: !floats) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %id = gpu.global_id x
      %own = memref.load %values[%id] : !floats
      %total = gpu.subgroup_reduce add %own : (f32) -> f32
      %rest = arith.subf %total, %own : f32
      memref.store %rest, %values[%id] : !floats
      gpu.return
    }
  }
}
