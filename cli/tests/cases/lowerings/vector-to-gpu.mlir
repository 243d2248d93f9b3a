// TEST: check %s --opt builtin --inputs 6 -- --convert-vector-to-gpu
// SHOWS: verdict: agree (builtin)
#mk = affine_map<(m, n, k) -> (m, k)>
#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#nk = affine_map<(m, n, k) -> (n, k)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @loop_with_bias(%a: memref<16x32xf16>, %bias: memref<16xf16>, %c: memref<2x16x16xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0.0 : f16
  %ones = arith.constant dense<1.0> : vector<16x16xf16>
  %r = scf.for %k = %c0 to %c32 step %c16 iter_args(%sum = %ones) -> vector<16x16xf16> {
    %x = vector.transfer_read %a[%c0, %k], %pad {in_bounds = [true, true]} : memref<16x32xf16>, vector<16x16xf16>
    %d = vector.contract {indexing_maps = [#mk, #nk, #mn], iterator_types = ["parallel", "parallel", "reduction"]} %x, %x, %sum : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
    scf.yield %d : vector<16x16xf16>
  }
  %b = vector.transfer_read %bias[%c0], %pad {in_bounds = [true, true], permutation_map = affine_map<(a) -> (a, 0)>} : memref<16xf16>, vector<16x16xf16>
  %s = arith.subf %r, %b : vector<16x16xf16>
  %t = arith.maximumf %s, %ones : vector<16x16xf16>
  vector.transfer_write %t, %c[%c1, %c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<2x16x16xf16>
  return
}
func.func @bytes(%a: memref<32x16xi8>, %b: memref<8x32xi8>, %c: memref<8x16xi32>, %start: i32) -> vector<8x32xi8> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i8
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : memref<32x16xi8>, vector<32x16xi8>
  %y = vector.transfer_read %b[%c0, %c0], %pad {in_bounds = [true, true]} : memref<8x32xi8>, vector<8x32xi8>
  %wx = arith.extsi %x : vector<32x16xi8> to vector<32x16xi32>
  %wy = arith.extui %y : vector<8x32xi8> to vector<8x32xi32>
  %ty = vector.transpose %wy, [1, 0] : vector<8x32xi32> to vector<32x8xi32>
  %z = vector.broadcast %start : i32 to vector<16x8xi32>
  %d = vector.contract {indexing_maps = [#km, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]} %wx, %ty, %z : vector<32x16xi32>, vector<32x8xi32> into vector<16x8xi32>
  vector.transfer_write %d, %c[%c0, %c0] {in_bounds = [true, true], permutation_map = affine_map<(a, b) -> (b, a)>} : vector<16x8xi32>, memref<8x16xi32>
  return %y : vector<8x32xi8>
}
func.func @widened(%a: memref<16x16xf16>, %c: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %x = vector.transfer_read %a[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %z = arith.extf %x : vector<16x16xf16> to vector<16x16xf32>
  %d = vector.contract {indexing_maps = [#mk, #kn, #mn], iterator_types = ["parallel", "parallel", "reduction"]} %x, %x, %z : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf32>
  vector.transfer_write %d, %c[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf32>, memref<16x16xf32>
  return
}
