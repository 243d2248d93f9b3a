// 16x16x16 integer tiles: one with sign-extended operands, one with zero-extended.
// TEST: check %s --opt mlir-opt-22 --inputs 20 -- --convert-vector-to-gpu
// SHOWS: verdict: agree
#a = affine_map<(m, n, k) -> (m, k)>
#b = affine_map<(m, n, k) -> (k, n)>
#c = affine_map<(m, n, k) -> (m, n)>
func.func @signed_tile(%a: memref<16x16xi8>, %b: memref<16x16xi8>, %c: memref<16x16xi32>) {
  %c0 = arith.constant 0 : index
  %p8 = arith.constant 0 : i8
  %p32 = arith.constant 0 : i32
  %va = vector.transfer_read %a[%c0, %c0], %p8 {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
  %vb = vector.transfer_read %b[%c0, %c0], %p8 {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
  %vc = vector.transfer_read %c[%c0, %c0], %p32 {in_bounds = [true, true]} : memref<16x16xi32>, vector<16x16xi32>
  %wa = arith.extsi %va : vector<16x16xi8> to vector<16x16xi32>
  %wb = arith.extsi %vb : vector<16x16xi8> to vector<16x16xi32>
  %d = vector.contract {indexing_maps = [#a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %wa, %wb, %vc : vector<16x16xi32>, vector<16x16xi32> into vector<16x16xi32>
  vector.transfer_write %d, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xi32>, memref<16x16xi32>
  return
}
func.func @unsigned_tile(%a: memref<16x16xi8>, %b: memref<16x16xi8>, %c: memref<16x16xi32>) {
  %c0 = arith.constant 0 : index
  %p8 = arith.constant 0 : i8
  %zeros = arith.constant dense<0> : vector<16x16xi32>
  %va = vector.transfer_read %a[%c0, %c0], %p8 {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
  %vb = vector.transfer_read %b[%c0, %c0], %p8 {in_bounds = [true, true]} : memref<16x16xi8>, vector<16x16xi8>
  %wa = arith.extui %va : vector<16x16xi8> to vector<16x16xi32>
  %wb = arith.extui %vb : vector<16x16xi8> to vector<16x16xi32>
  %d = vector.contract {indexing_maps = [#a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %wa, %wb, %zeros : vector<16x16xi32>, vector<16x16xi32> into vector<16x16xi32>
  vector.transfer_write %d, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xi32>, memref<16x16xi32>
  return
}
