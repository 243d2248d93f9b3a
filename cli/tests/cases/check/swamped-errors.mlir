// One extreme element lets every sum be far off, or overflow. That must not hide how the ordinary ones may round.
#nn = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]
#nt = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]

// TEST: check %s -e squared --arg '[[0.0, 0.0], [0.0, -9.0e18]]' --arg '[[0.0], [-1.0]]' --arg '[[-1.5000001], [0.0]]' --arg '[[-1.0, 0.0], [0.0, 0.0]]' --opt mlir-opt-22 -- --convert-vector-to-llvm=vector-contract-lowering=outerproduct
// SHOWS: verdict: agree
func.func @squared(%a: vector<2x2xf32>, %b: vector<2x1xf32>, %c: vector<2x1xf32>, %d: vector<2x2xf32>) -> vector<2x2xf32> {
  %0 = vector.contract {indexing_maps = #nn, iterator_types = ["parallel", "parallel", "reduction"]}
    %a, %b, %c : vector<2x2xf32>, vector<2x1xf32> into vector<2x1xf32>
  %1 = vector.contract {indexing_maps = #nt, iterator_types = ["parallel", "parallel", "reduction"]}
    %0, %0, %d : vector<2x1xf32>, vector<2x1xf32> into vector<2x2xf32>
  return %1 : vector<2x2xf32>
}

// TEST: check %s -e negative_zeros --arg '[[0.0, 0.0, -0.0, 1.0], [-1.0, -1.0, -1.0e-45, -0.0], [-1.0, -1.0, -1.0, -1.0], [-1.0, -1.0, -1.0, -1.0]]' --opt mlir-opt-22 -- --convert-vector-to-llvm=vector-contract-lowering=outerproduct
// SHOWS: verdict: agree
func.func @negative_zeros(%a: vector<4x4xf32>) -> vector<4x4xf32> {
  %start = arith.constant dense<0.0> : vector<4xf32>
  %0, %last = vector.scan <mul>, %a, %start {inclusive = true, reduction_dim = 0 : i64} : vector<4x4xf32>, vector<4xf32>
  %1 = vector.contract {indexing_maps = #nt, iterator_types = ["parallel", "parallel", "reduction"]}
    %0, %0, %0 : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
  return %1 : vector<4x4xf32>
}
