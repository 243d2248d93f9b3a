// A signed i8 m16n8k32 tile taken at an offset from larger workgroup buffers.
// TEST: check %s --opt mlir-opt-22 --inputs 20 -- --convert-vector-to-gpu=use-nvgpu=true --canonicalize --cse --lower-affine --convert-nvgpu-to-nvvm --canonicalize
// SHOWS: verdict: agree
!a = memref<32x64xi8, #gpu.address_space<workgroup>>
!b = memref<16x64xi8, #gpu.address_space<workgroup>>
func.func @tile(%a: !a, %b: !b, %c: memref<16x8xi32>) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %p8 = arith.constant 0 : i8
  %zeros = arith.constant dense<0> : vector<16x8xi32>
  %va = vector.transfer_read %a[%c16, %c32], %p8 {in_bounds = [true, true]} : !a, vector<16x32xi8>
  %vb = vector.transfer_read %b[%c8, %c0], %p8 {in_bounds = [true, true]} : !b, vector<8x32xi8>
  %d = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %va, %vb, %zeros : vector<16x32xi8>, vector<8x32xi8> into vector<16x8xi32>
  vector.transfer_write %d, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x8xi32>, memref<16x8xi32>
  return
}
