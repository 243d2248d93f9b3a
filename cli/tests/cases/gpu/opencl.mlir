// Lowered to OpenCL's library, a shuffle is a call, and a workgroup buffer is a parameter.
// TEST: check %s --opt mlir-opt-22 -- --pass-pipeline=builtin.module(gpu.module(convert-gpu-to-llvm-spv))
// SHOWS: agree      @shuffles
// SHOWS: agree      @shares
// SHOWS: verdict: agree

// TEST: check %s --opt mlir-opt-22 -e promoted -- --pass-pipeline=builtin.module(gpu.module(gpu.func(test-gpu-memory-promotion)))
// SHOWS: verdict: agree

gpu.module @kernels {
  gpu.func @shuffles(%x: f32, %offset: i32) -> (f32, f32, f32, f32) attributes {intel_reqd_sub_group_size = 16 : i32} {
    %width = arith.constant 16 : i32
    %a, %a_is_valid = gpu.shuffle xor %x, %offset, %width : f32
    %b, %b_is_valid = gpu.shuffle up %x, %offset, %width : f32
    %c, %c_is_valid = gpu.shuffle down %x, %offset, %width : f32
    %d, %d_is_valid = gpu.shuffle idx %x, %offset, %width : f32
    gpu.return %a, %b, %c, %d : f32, f32, f32, f32
  }

  gpu.func @shares(%out: memref<4xi32, 1>, %x: i32) workgroup(%shared: memref<4xi32, #gpu.address_space<workgroup>>) kernel {
    %c3 = arith.constant 3 : index
    memref.store %x, %shared[%c3] : memref<4xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %y = memref.load %shared[%c3] : memref<4xi32, #gpu.address_space<workgroup>>
    memref.store %y, %out[%c3] : memref<4xi32, 1>
    gpu.printf "%d\n", %y : i32
    gpu.return
  }

  gpu.func @promoted(%numbers: memref<5xi32> {gpu.test_promote_workgroup}, %x: i32) kernel {
    %c3 = arith.constant 3 : index
    memref.store %x, %numbers[%c3] : memref<5xi32>
    gpu.return
  }
}
