// PASS: convert-gpu-to-rocdl
// CAUSE: The end of a shuffle's lanes is computed as `(lane + width) & -width`, which is right only for a power of two; `gpu.all_reduce` over 24 threads goes wrong by it.
// WITNESS: with width 24, lane 0 reading lane 8 gives 8 before and 0 after
// CONFIRMED: Definition: `gpu.shuffle` takes any source among the first `width` lanes, but the lowering's bound for lane 0 is 24 & -24 = 8
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --convert-gpu-to-rocdl=chipset=gfx942
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-gpu-to-rocdl
gpu.module @kernels {
  gpu.func @ninth_lane(%out: memref<24xi32>) kernel attributes {known_block_size = array<i32: 24, 1, 1>} {
    %thread = gpu.thread_id x
    %own = arith.index_cast %thread : index to i32
    %source = arith.constant 8 : i32
    %width = arith.constant 24 : i32
    %ninth, %valid = gpu.shuffle idx %own, %source, %width : i32
    memref.store %ninth, %out[%thread] : memref<24xi32>
    gpu.return
  }
}
