// PASS: convert-vector-to-llvm
// CAUSE: row-major operands are handed to an intrinsic that is column-major unless LLVM is given `-matrix-default-layout=row-major`.
// WITNESS: a = [[1, 2], [3, 4]], b = [[0, 1], [0, 0]] gives a * b before and b * a after
// CONFIRMED: Definition: the matrices of `llvm.matrix.multiply` are column-major
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-vector-to-llvm=vector-contract-lowering=llvmintr
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-vector-to-llvm
#maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>]
func.func @matmul(%a: vector<2x2xi32>, %b: vector<2x2xi32>, %c: vector<2x2xi32>) -> vector<2x2xi32> {
  %0 = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "reduction"]}
    %a, %b, %c : vector<2x2xi32>, vector<2x2xi32> into vector<2x2xi32>
  return %0 : vector<2x2xi32>
}
