// Workgroup memory and a barrier, lowered for each vendor.
// TEST: check %s --opt mlir-opt-22 --inputs 100 -- --convert-gpu-to-nvvm
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 --inputs 100 -- --convert-gpu-to-rocdl=chipset=gfx90a
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 --inputs 100 -e reverse_in_place -- --convert-gpu-to-llvm-spv
// SHOWS: verdict: agree
gpu.module @kernels {
  gpu.func @reverse(%data: memref<64xi32>) workgroup(%tile: memref<64xi32, #gpu.address_space<workgroup>>) kernel {
    %c1 = arith.constant 1 : index
    %own = gpu.thread_id x
    %size = gpu.block_dim x
    %x = memref.load %data[%own] : memref<64xi32>
    memref.store %x, %tile[%own] : memref<64xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %last = arith.subi %size, %c1 : index
    %mirror = arith.subi %last, %own : index
    %y = memref.load %tile[%mirror] : memref<64xi32, #gpu.address_space<workgroup>>
    memref.store %y, %data[%own] : memref<64xi32>
    gpu.return
  }

  gpu.func @reverse_in_place(%data: memref<64xi32>) kernel {
    %c1 = arith.constant 1 : index
    %own = gpu.thread_id x
    %size = gpu.block_dim x
    %last = arith.subi %size, %c1 : index
    %mirror = arith.subi %last, %own : index
    %x = memref.load %data[%mirror] : memref<64xi32>
    gpu.barrier
    memref.store %x, %data[%own] : memref<64xi32>
    gpu.return
  }
}
