// PASS: canonicalize
// CAUSE: where the mask of a reduction along unit dimensions is off, the source is selected in place of the accumulator.
// WITNESS: v = [[1], [2]], acc = [10, 20], a mask of all false gives [10, 20] before and [1, 2] after
// CONFIRMED: Definition: a lane that `vector.mask` turns off takes no part in the operation
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @unit(%v: vector<2x1xi32>, %acc: vector<2xi32>, %mask: vector<2x1xi1>) -> vector<2xi32> {
  %0 = vector.mask %mask { vector.multi_reduction <add>, %v, %acc [1] : vector<2x1xi32> to vector<2xi32> } : vector<2x1xi1> -> vector<2xi32>
  return %0 : vector<2xi32>
}
