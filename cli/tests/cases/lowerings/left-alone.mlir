// MLIR 22 turns this product of products into a multiply-add.
// TEST: check %s --opt builtin -- --convert-vector-to-gpu
// SHOWS: unchanged  @not_a_sum
// SHOWS: unchanged  @may_overhang
#maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]
func.func @not_a_sum(%a: memref<16x16xf16>, %i: index, %pad: f16) {
  %x = vector.transfer_read %a[%i, %i], %pad {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
  %r = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<mul>} %x, %x, %x : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
  vector.transfer_write %r, %a[%i, %i] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  return
}
func.func @may_overhang(%a: memref<16x16xf16>, %i: index, %pad: f16) {
  %x = vector.transfer_read %a[%i, %i], %pad : memref<16x16xf16>, vector<16x16xf16>
  %r = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]} %x, %x, %x : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
  vector.transfer_write %r, %a[%i, %i] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  return
}
