// TEST: run %s --opt mlir-opt-22
// SHOWS: [[1, 3, 6], [4, 9, 15]]
// SHOWS: [6, 15]
// SHOWS: [[10, 10, 20], [100, 400, 2000]]
// SHOWS: [20, 2000]
func.func @main() -> (vector<2x3xi32>, vector<2xi32>, vector<2x3xi32>, vector<2xi32>) {
  %m = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %initial = arith.constant dense<[10, 100]> : vector<2xi32>
  %a:2 = vector.scan <add>, %m, %initial {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  %b:2 = vector.scan <mul>, %m, %initial {inclusive = false, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  return %a#0, %a#1, %b#0, %b#1 : vector<2x3xi32>, vector<2xi32>, vector<2x3xi32>, vector<2xi32>
}
