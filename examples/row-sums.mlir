// Sums each row of a matrix with affine loops. The built-in passes lower it twice, with no MLIR installed.
// TEST: check %s --opt builtin -- --lower-affine --convert-scf-to-spirv
// SHOWS: agree      @row_sums
// SHOWS: verdict: agree (builtin)
func.func @row_sums(%matrix: memref<4x6xi32>, %sums: memref<4xi32>) {
  %zero = arith.constant 0 : i32
  affine.for %row = 0 to 4 {
    %total = affine.for %column = 0 to 6 iter_args(%sum = %zero) -> i32 {
      %element = affine.load %matrix[%row, %column] : memref<4x6xi32>
      %next = arith.addi %sum, %element : i32
      affine.yield %next : i32
    }
    affine.store %total, %sums[%row] : memref<4xi32>
  }
  return
}
