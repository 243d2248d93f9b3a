// PASS: convert-vector-to-llvm
// CAUSE: The bounds of a one-dimensional transfer become a mask computed from the last dimension, even if the transfer runs along another.
// WITNESS: a column of [[1], [2]] with padding 9 is [1, 2] before and [1, 9] after
// CONFIRMED: JIT: prints ( 1, 2 ) when --convert-vector-to-scf lowers the read and ( 1, 9 ) after this pass
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --convert-vector-to-llvm
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-vector-to-llvm
func.func @column(%matrix: memref<2x1xi32>, %row: index, %padding: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %lanes = vector.transfer_read %matrix[%row, %c0], %padding {permutation_map = affine_map<(i, j) -> (i)>}
    : memref<2x1xi32>, vector<2xi32>
  return %lanes : vector<2xi32>
}
