// One warp computes C += A * B over two 16-wide steps of k.
// TEST: check %s --opt mlir-opt-22 --inputs 1000 -- --pass-pipeline='builtin.module(gpu.module(gpu.func(convert-vector-to-gpu,canonicalize),convert-scf-to-cf,convert-gpu-to-nvvm,reconcile-unrealized-casts))'
// SHOWS: verdict: agree
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @matmul(%a: memref<16x32xf16>, %b: memref<32x16xf16>, %c: memref<16x16xf16>) kernel {
      %c0 = arith.constant 0 : index
      %c16 = arith.constant 16 : index
      %c32 = arith.constant 32 : index
      %pad = arith.constant 0.0 : f16
      %init = vector.transfer_read %c[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
      %r = scf.for %k = %c0 to %c32 step %c16 iter_args(%acc = %init) -> vector<16x16xf16> {
        %va = vector.transfer_read %a[%c0, %k], %pad {in_bounds = [true, true]} : memref<16x32xf16>, vector<16x16xf16>
        %vb = vector.transfer_read %b[%k, %c0], %pad {in_bounds = [true, true]} : memref<32x16xf16>, vector<16x16xf16>
        %d = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %va, %vb, %acc : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
        scf.yield %d : vector<16x16xf16>
      }
      vector.transfer_write %r, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
      gpu.return
    }
  }
  func.func @run(%a: memref<16x32xf16>, %b: memref<32x16xf16>, %c: memref<16x16xf16>) {
    %c1 = arith.constant 1 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func @kernels::@matmul blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1) args(%a : memref<16x32xf16>, %b : memref<32x16xf16>, %c : memref<16x16xf16>)
    return
  }
}
