// One warp stages A and a row-major B in workgroup memory, then computes C = A * B.
// TEST: check %s --opt mlir-opt-22 --inputs 20 -- --pass-pipeline='builtin.module(gpu.module(gpu.func(convert-vector-to-gpu{use-nvgpu=true},canonicalize,cse),lower-affine,convert-nvgpu-to-nvvm,convert-scf-to-cf,convert-vector-to-llvm,convert-gpu-to-nvvm,reconcile-unrealized-casts))'
// SHOWS: verdict: agree
!sa = memref<16x16xf16, #gpu.address_space<workgroup>>
!sb = memref<16x8xf16, #gpu.address_space<workgroup>>
module attributes {gpu.container_module} {
  gpu.module @kernels {
    memref.global "private" @tile_a : !sa = uninitialized {alignment = 16 : i64}
    memref.global "private" @tile_b : !sb = uninitialized {alignment = 16 : i64}
    func.func @stage(%a: memref<16x16xf16>, %b: memref<16x8xf16>) {
      %c8 = arith.constant 8 : index
      %c16 = arith.constant 16 : index
      %c32 = arith.constant 32 : index
      %c128 = arith.constant 128 : index
      %c256 = arith.constant 256 : index
      %sa = memref.get_global @tile_a : !sa
      %sb = memref.get_global @tile_b : !sb
      %t = gpu.thread_id x
      scf.for %i = %t to %c256 step %c32 {
        %r = arith.divui %i, %c16 : index
        %k = arith.remui %i, %c16 : index
        %x = memref.load %a[%r, %k] : memref<16x16xf16>
        memref.store %x, %sa[%r, %k] : !sa
      }
      scf.for %i = %t to %c128 step %c32 {
        %k = arith.divui %i, %c8 : index
        %n = arith.remui %i, %c8 : index
        %x = memref.load %b[%k, %n] : memref<16x8xf16>
        memref.store %x, %sb[%k, %n] : !sb
      }
      return
    }
    gpu.func @matmul(%a: memref<16x16xf16>, %b: memref<16x8xf16>, %c: memref<16x8xf16>) kernel {
      %c0 = arith.constant 0 : index
      %pad = arith.constant 0.0 : f16
      %zeros = arith.constant dense<0.0> : vector<16x8xf16>
      %sa = memref.get_global @tile_a : !sa
      %sb = memref.get_global @tile_b : !sb
      func.call @stage(%a, %b) : (memref<16x16xf16>, memref<16x8xf16>) -> ()
      gpu.barrier
      %va = vector.transfer_read %sa[%c0, %c0], %pad {in_bounds = [true, true]} : !sa, vector<16x16xf16>
      %vb = vector.transfer_read %sb[%c0, %c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(d0, d1) -> (d1, d0)>} : !sb, vector<8x16xf16>
      %d = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %va, %vb, %zeros : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
      vector.transfer_write %d, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x8xf16>, memref<16x8xf16>
      gpu.return
    }
  }
  func.func @run(%a: memref<16x16xf16>, %b: memref<16x8xf16>, %c: memref<16x8xf16>) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func @kernels::@matmul blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%a : memref<16x16xf16>, %b : memref<16x8xf16>, %c : memref<16x8xf16>)
    return
  }
}
