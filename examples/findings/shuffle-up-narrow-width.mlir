// PASS: convert-gpu-to-nvvm
// CAUSE: `gpu.shuffle up` gets the clamp 32 - width, so lanes whose source lies below that keep their own value.
// WITNESS: with width 16 and offset 1, lane 5 gives 4 before and 5 after
// CONFIRMED: Definition: PTX's `shfl.sync.up` takes a source only if it is at least the clamp; `gpu.shuffle` takes any from lane 0 on
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-gpu-to-nvvm
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-gpu-to-nvvm
gpu.module @kernels {
  gpu.func @previous_lane(%out: memref<16xi32>) kernel attributes {known_block_size = array<i32: 16, 1, 1>} {
    %thread = gpu.thread_id x
    %own = arith.index_cast %thread : index to i32
    %offset = arith.constant 1 : i32
    %width = arith.constant 16 : i32
    %previous, %valid = gpu.shuffle up %own, %offset, %width : i32
    %result = arith.select %valid, %previous, %own : i32
    memref.store %result, %out[%thread] : memref<16xi32>
    gpu.return
  }
}
