// TEST: check %s --opt builtin -- --convert-vector-to-scf
// SHOWS: verdict: agree (builtin)
func.func @ragged_edge(%a: memref<?x?xf32>, %b: memref<5x6xf32>, %i: index, %pad: f32) {
  %v = vector.transfer_read %a[%i, %i], %pad : memref<?x?xf32>, vector<3x4xf32>
  vector.transfer_write %v, %b[%i, %i] : vector<3x4xf32>, memref<5x6xf32>
  return
}
func.func @permuted_and_masked(%a: memref<3x4x5xi32>, %mask: vector<2x3x4xi1>, %pad: i32) -> vector<4x2x3xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %v = vector.transfer_read %a[%c2, %c1, %c2], %pad, %mask {permutation_map = affine_map<(a, b, c) -> (c, a, b)>} : memref<3x4x5xi32>, vector<4x2x3xi32>
  vector.transfer_write %v, %a[%c1, %c2, %c1], %mask {permutation_map = affine_map<(a, b, c) -> (c, a, b)>} : vector<4x2x3xi32>, memref<3x4x5xi32>
  return %v : vector<4x2x3xi32>
}
func.func @broadcasts(%a: memref<4x4xi32>, %mask: vector<3xi1>, %pad: i32) -> (vector<2x3xi32>, vector<3x2xi32>) {
  %c2 = arith.constant 2 : index
  %v = vector.transfer_read %a[%c2, %c2], %pad, %mask {in_bounds = [true, false], permutation_map = affine_map<(a, b) -> (0, b)>} : memref<4x4xi32>, vector<2x3xi32>
  %w = vector.transfer_read %a[%c2, %c2], %pad, %mask {in_bounds = [false, true], permutation_map = affine_map<(a, b) -> (a, 0)>} : memref<4x4xi32>, vector<3x2xi32>
  return %v, %w : vector<2x3xi32>, vector<3x2xi32>
}
func.func @strided_column(%a: memref<6x3xindex, strided<[8, 2]>>, %v: vector<4xindex>) {
  %c1 = arith.constant 1 : index
  vector.transfer_write %v, %a[%c1, %c1] : vector<4xindex>, memref<6x3xindex, strided<[8, 2]>>
  return
}
func.func @scalable_rows(%a: memref<3x?xf32>, %mask: vector<3x[4]xi1>, %pad: f32) -> vector<3x[4]xf32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %a[%c0, %c0], %pad, %mask : memref<3x?xf32>, vector<3x[4]xf32>
  return %v : vector<3x[4]xf32>
}
func.func @rank_zero(%t: tensor<f32>, %pad: f32) -> vector<1xf32> {
  %v = vector.transfer_read %t[], %pad {permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  return %v : vector<1xf32>
}
func.func @printing(%v: vector<2x3xi8>) {
  vector.print %v : vector<2x3xi8>
  return
}
