// An i64 becomes two i32, in scalars and vectors, and stays so down to llvm.
// TEST: check %s --opt mlir-opt-22 --inputs 200 -- --arith-emulate-wide-int=widest-int-supported=32 --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts
// SHOWS: agree      @lanes
func.func @lanes(%a: vector<3xi64>, %b: vector<3xi64>, %c: i64) -> (vector<3xi64>, i64) {
  %sum = arith.addi %a, %b : vector<3xi64>
  %square = arith.muli %c, %c : i64
  return %sum, %square : vector<3xi64>, i64
}
