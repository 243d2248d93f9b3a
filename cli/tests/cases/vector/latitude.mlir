// Correct rewrites of float reductions and masked accesses, which must raise no alarm.
// TEST: check %s --opt mlir-opt-22 --inputs 400 -e added_to_contraction -- --canonicalize
// SHOWS: verdict: agree
func.func @added_to_contraction(%a: vector<3xf32>, %b: vector<2x3xf32>, %c: vector<2xf32>) -> vector<2xf32> {
  %zero = arith.constant dense<0.0> : vector<2xf32>
  %0 = vector.contract {indexing_maps = [affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]} %a, %b, %zero : vector<3xf32>, vector<2x3xf32> into vector<2xf32>
  %1 = arith.addf %0, %c : vector<2xf32>
  return %1 : vector<2xf32>
}

// TEST: check %s --opt mlir-opt-22 -e regrouped_product -- --test-vector-break-down-reduction-patterns
// SHOWS: verdict: agree
func.func @regrouped_product(%v: vector<2xf32>, %start: f32) -> f32 {
  %0 = vector.reduction <mul>, %v, %start : vector<2xf32> into f32
  return %0 : f32
}

// One use of the narrowed value sees it rounded, and the other does not.
// TEST: check %s --opt mlir-opt-22 --inputs 400 -e contracted_casts -- --canonicalize
// SHOWS: verdict: agree
func.func @contracted_casts(%v: vector<2xf32>) -> vector<2xf32> {
  %narrow = arith.truncf %v fastmath<contract> : vector<2xf32> to vector<2xbf16>
  %elided = arith.extf %narrow fastmath<contract> : vector<2xbf16> to vector<2xf32>
  %kept = arith.extf %narrow : vector<2xbf16> to vector<2xf32>
  %0 = arith.subf %elided, %kept : vector<2xf32>
  return %0 : vector<2xf32>
}

// TEST: check %s --opt mlir-opt-22 --inputs 400 -e long_bound -- --convert-vector-to-llvm
// SHOWS: whose outcome the source leaves open
// SHOWS: verdict: agree
func.func @long_bound(%bound: index) -> vector<4xi1> {
  %0 = vector.create_mask %bound : vector<4xi1>
  return %0 : vector<4xi1>
}
