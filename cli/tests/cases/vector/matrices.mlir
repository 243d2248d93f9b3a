// TEST: run %s --opt mlir-opt-22
// SHOWS: ( 8, 4, -9, 2, 10, 4 )
// SHOWS: ( 84, -50, 132, 74, -32, 125 )
func.func @main() {
  %one = arith.constant 1 : i32
  %v = arith.constant dense<[8, -9, 10, 11]> : vector<4xi32>
  %stored = arith.constant dense<[8, 2, -9, 4, 10, 5, -9, 4]> : vector<8xi32>
  %memory = llvm.alloca %one x vector<8xi32> : (i32) -> !llvm.ptr
  llvm.store %stored, %memory : vector<8xi32>, !llvm.ptr
  %stride = arith.constant 3 : i64
  %matrix = llvm.intr.matrix.column.major.load %memory, <stride = %stride> {isVolatile = 0 : i1, rows = 2 : i32, columns = 3 : i32} : vector<6xi32> from !llvm.ptr stride i64
  %turned = llvm.intr.matrix.transpose %matrix {rows = 2 : i32, columns = 3 : i32} : vector<6xi32> into vector<6xi32>
  vector.print %turned : vector<6xi32>
  %product = llvm.intr.matrix.multiply %v, %matrix {lhs_rows = 2 : i32, lhs_columns = 2 : i32, rhs_columns = 3 : i32} : (vector<4xi32>, vector<6xi32>) -> vector<6xi32>
  vector.print %product : vector<6xi32>
  return
}
