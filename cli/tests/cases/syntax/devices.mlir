// TEST: opt %s
// SHOWS: gpu.launch blocks(
// SHOWS: spirv.Load "StorageBuffer"
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @shift(%m: memref<16x16xf16>) workgroup(%shared : memref<4xf32, 3>) kernel {
      %x = gpu.thread_id x upper_bound 32
      %lane = nvvm.read.ptx.sreg.laneid : i32
      %next, %valid = gpu.shuffle down %lane, %lane, %lane : i32
      %sum = gpu.all_reduce add %next uniform {} : (i32) -> i32
      %tile = gpu.subgroup_mma_load_matrix %m[%x, %x] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
      %rows = nvgpu.ldmatrix %shared[%x] {numTiles = 1 : i32, transpose = false} : memref<4xf32, 3> -> vector<1x1xf32>
      gpu.printf "%d", %sum : i32
      gpu.return
    }
  }

  func.func @host(%n: index, %k: index) {
    %start = gpu.wait async
    %m, %ready = gpu.alloc async [%start] () : memref<16x16xf16>
    gpu.launch_func @kernels::@shift blocks in (%n, %k, %k) threads in (%k, %n, %k) args(%m : memref<16x16xf16>)
    gpu.launch blocks(%bx, %by, %bz) in (%gx = %n, %gy = %k, %gz = %k) threads(%tx, %ty, %tz) in (%sx = %k, %sy = %n, %sz = %k) {
      gpu.printf "%d %d %d %d", %by, %gx, %tz, %sy : index, index, index, index
      gpu.terminator
    }
    return
  }

  spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {
    spirv.GlobalVariable @data bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<4xi32, stride=4> [0])>, StorageBuffer>
    spirv.func @main() "None" {
      %zero = spirv.Constant 0 : i32
      %data = spirv.mlir.addressof @data : !spirv.ptr<!spirv.struct<(!spirv.array<4 x i32, stride=4> [0])>, StorageBuffer>
      %first = spirv.AccessChain %data[%zero, %zero] : !spirv.ptr<!spirv.struct<(!spirv.array<4 x i32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
      %value = spirv.Load "StorageBuffer" %first ["Aligned", 4] : i32
      %pair = spirv.IAddCarry %value, %zero : !spirv.struct<(i32, i32)>
      %carry = spirv.CompositeExtract %pair[1 : i32] : !spirv.struct<(i32, i32)>
      %old = spirv.AtomicIAdd <Device> <None> %first, %carry : !spirv.ptr<i32, StorageBuffer>
      spirv.Return
    }
    spirv.EntryPoint "GLCompute" @main
    spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  }
}
