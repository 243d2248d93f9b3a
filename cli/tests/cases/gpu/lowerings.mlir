// MLIR's own lowerings of kernels that have no launch: each level of the interpreter is set against the others.
// TEST: check %s --opt mlir-opt-22 --inputs 100 -- --convert-scf-to-cf --convert-gpu-to-nvvm
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 --inputs 100 -e neighbours -- --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv=1
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 --inputs 100 -e neighbours -- '--convert-gpu-to-rocdl=chipset=gfx1100 runtime=OpenCL'
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-22 --inputs 100 -e clusters -- --test-gpu-subgroup-reduce-lowering=expand-to-shuffles
// SHOWS: verdict: agree
gpu.module @kernels {
  gpu.func @neighbours(%data: memref<256xf32>) kernel {
    %at = gpu.global_id x
    %x = memref.load %data[%at] : memref<256xf32>
    %one = arith.constant 1 : i32
    %width = arith.constant 32 : i32
    %y, %valid = gpu.shuffle xor %x, %one, %width : f32
    %z = math.exp %y : f32
    memref.store %z, %data[%at] : memref<256xf32>
    gpu.return
  }

  gpu.func @total(%data: memref<64xi32>) kernel {
    %own = gpu.thread_id x
    %x = memref.load %data[%own] : memref<64xi32>
    %sum = gpu.all_reduce add %x uniform {} : (i32) -> i32
    memref.store %sum, %data[%own] : memref<64xi32>
    gpu.printf "%d\n", %sum : i32
    gpu.return
  }

  gpu.func @dynamic(%data: memref<64xi32>) kernel {
    %c0 = arith.constant 0 : index
    %own = gpu.thread_id x
    %bytes = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %tile = memref.view %bytes[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to memref<64xi32, #gpu.address_space<workgroup>>
    %x = memref.load %data[%own] : memref<64xi32>
    memref.store %x, %tile[%own] : memref<64xi32, #gpu.address_space<workgroup>>
    gpu.barrier
    %first = memref.load %tile[%c0] : memref<64xi32, #gpu.address_space<workgroup>>
    memref.store %first, %data[%own] : memref<64xi32>
    gpu.return
  }
}

func.func @clusters(%data: memref<64xi32>) {
  %own = gpu.thread_id x
  %x = memref.load %data[%own] : memref<64xi32>
  %sum = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (i32) -> i32
  memref.store %sum, %data[%own] : memref<64xi32>
  return
}
