// Operations and spellings that MLIR 22 no longer has.
// TEST: run %s --opt mlir-opt-16
// SHOWS: ( 9, 9, 2, 9 )
// SHOWS: ( 1, 3, 5, 2, 4, 6 )
// SHOWS: ( 35, 44, 44, 56 )
// SHOWS: 6
// SHOWS: ( ( 1, 2, 3 ), ( 4, 5, 6 ) )
// TEST: check %s --opt mlir-opt-17 -- --convert-vector-to-llvm
// SHOWS: verdict: agree
func.func @main() {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : index
  %nine = arith.constant 9.0 : f32
  %m = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : vector<6xf32>
  %nines = vector.splat %nine : vector<4xf32>
  %lane = vector.extractelement %m[%one : i32] : vector<6xf32>
  %mixed = vector.insertelement %lane, %nines[%two : index] : vector<4xf32>
  vector.print %mixed : vector<4xf32>
  %turned = vector.flat_transpose %m {rows = 2 : i32, columns = 3 : i32} : vector<6xf32> -> vector<6xf32>
  vector.print %turned : vector<6xf32>
  %square = vector.matrix_multiply %m, %turned {lhs_rows = 2 : i32, lhs_columns = 3 : i32, rhs_columns = 2 : i32} : (vector<6xf32>, vector<6xf32>) -> vector<4xf32>
  vector.print %square : vector<4xf32>
  %most = vector.reduction <maxf>, %m : vector<6xf32> into f32
  vector.print %most : f32
  %c6 = arith.constant 6 : index
  %tiles = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : vector<2x3xf32>
  %c3 = arith.constant 3 : index
  %rows = vector.reshape %tiles, [%c6], [%two, %c3], [3] : vector<2x3xf32> to vector<2x1x3xf32>
  %plain = vector.shape_cast %rows : vector<2x1x3xf32> to vector<2x3xf32>
  vector.print %plain : vector<2x3xf32>
  return
}
