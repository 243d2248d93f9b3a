// A launched kernel with built-ins, workgroup memory, a barrier, packed bytes and scalar parameters.
// TEST: check %s --opt mlir-opt-22 -- --pass-pipeline=builtin.module(convert-gpu-to-spirv,spirv.module(spirv-lower-abi-attrs,canonicalize,spirv-update-vce))
// SHOWS: verdict: agree
!words = memref<2x4xi32, #spirv.storage_class<StorageBuffer>>
!bytes = memref<9xi8, #spirv.storage_class<StorageBuffer>>
!shared = memref<4xi32, #spirv.storage_class<Workgroup>>
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  gpu.module @kernels {
    gpu.func @mirror(%words: !words, %bytes: !bytes, %gain: i32, %bias: i32) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %c3 = arith.constant 3 : index
      %c8 = arith.constant 8 : index
      %block = gpu.block_id x
      %thread = gpu.thread_id x
      %shared = memref.alloc() : !shared
      %own = memref.load %words[%block, %thread] : !words
      memref.store %own, %shared[%thread] : !shared
      gpu.barrier
      %across = arith.subi %c3, %thread : index
      %other = memref.load %shared[%across] : !shared
      %byte = memref.load %bytes[%c8] : !bytes
      %wide = arith.extsi %byte : i8 to i32
      %scaled = arith.muli %other, %gain : i32
      %mixed = arith.xori %scaled, %wide : i32
      %result = arith.addi %mixed, %bias : i32
      memref.store %result, %words[%block, %thread] : !words
      gpu.return
    }
  }
  func.func @host(%words: !words, %bytes: !bytes, %gain: i32, %bias: i32) {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    gpu.launch_func @kernels::@mirror blocks in (%c2, %c1, %c1) threads in (%c4, %c1, %c1)
        args(%words : !words, %bytes : !bytes, %gain : i32, %bias : i32)
    return
  }
}
