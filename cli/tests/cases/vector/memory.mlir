// TEST: run %s --opt mlir-opt-22
// JIT: --lower-vector-mask --convert-vector-to-scf --convert-vector-to-llvm
// TEST: check %s --opt mlir-opt-22 -- --lower-vector-mask --convert-vector-to-scf --lower-affine --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts
// SHOWS: verdict: agree
memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant -1 : i32
  %m = memref.get_global @grid : memref<3x4xi32>
  %clipped = vector.transfer_read %m[%c1, %c2], %pad : memref<3x4xi32>, vector<3x3xi32>
  vector.print %clipped : vector<3x3xi32>
  // The mask is in the order of the memref.
  %mask = arith.constant dense<[[true, false, true], [true, true, false]]> : vector<2x3xi1>
  %turned = vector.transfer_read %m[%c0, %c1], %pad, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<3x4xi32>, vector<3x2xi32>
  vector.print %turned : vector<3x2xi32>
  %repeated = vector.transfer_read %m[%c1, %c1], %pad {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>} : memref<3x4xi32>, vector<3x2xi32>
  vector.print %repeated : vector<3x2xi32>

  %some = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %other = arith.constant dense<[-5, -6, -7, -8]> : vector<4xi32>
  %where = arith.constant dense<[2, 99, -1, 0]> : vector<4xi32>
  %gathered = vector.gather %m[%c1, %c1][%where], %some, %other : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %gathered : vector<4xi32>
  %loaded = vector.maskedload %m[%c2, %c0], %some, %other : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %loaded : vector<4xi32>
  %expanded = vector.expandload %m[%c2, %c1], %some, %other : memref<3x4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %expanded : vector<4xi32>
  %under = vector.mask %some { vector.transfer_read %m[%c0, %c1], %pad : memref<3x4xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %under : vector<4xi32>

  vector.scatter %m[%c1, %c1][%where], %some, %other : memref<3x4xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %m[%c0, %c1], %some, %gathered : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
  vector.maskedstore %m[%c2, %c0], %some, %expanded : memref<3x4xi32>, vector<4xi1>, vector<4xi32>
  vector.transfer_write %turned, %m[%c1, %c2], %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<3x2xi32>, memref<3x4xi32>
  %all = vector.transfer_read %m[%c0, %c0], %pad : memref<3x4xi32>, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  %row = vector.load %m[%c1, %c0] : memref<3x4xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>
  return
}
