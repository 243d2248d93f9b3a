// Each block transposes one 8x8 tile through padded workgroup memory.
// TEST: check %s --opt mlir-opt-22 --inputs 20 -- --pass-pipeline='builtin.module(func.func(gpu-eliminate-barriers),gpu-kernel-outlining,canonicalize,gpu.module(convert-gpu-to-nvvm,reconcile-unrealized-casts))'
// SHOWS: verdict: agree
!tile = memref<8x9xf32, #gpu.address_space<workgroup>>
func.func @transpose(%in: memref<16x24xf32>, %out: memref<24x16xf32>) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c3, %gy = %c2, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c8, %sy = %c8, %sz = %c1) workgroup(%tile : !tile) {
    %row0 = arith.muli %by, %sy : index
    %col0 = arith.muli %bx, %sx : index
    %i = arith.addi %row0, %ty : index
    %j = arith.addi %col0, %tx : index
    %v = memref.load %in[%i, %j] : memref<16x24xf32>
    memref.store %v, %tile[%ty, %tx] : !tile
    gpu.barrier
    %w = memref.load %tile[%tx, %ty] : !tile
    %oi = arith.addi %col0, %ty : index
    %oj = arith.addi %row0, %tx : index
    memref.store %w, %out[%oi, %oj] : memref<24x16xf32>
    gpu.terminator
  }
  return
}
