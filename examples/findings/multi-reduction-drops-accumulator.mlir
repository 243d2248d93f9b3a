// PASS: canonicalize
// CAUSE: a reduction along no dimension is folded to its source, without the accumulator.
// WITNESS: v = [1, 2], acc = [10, 10] gives [11, 12] before and [1, 2] after
// CONFIRMED: Definition: `vector.multi_reduction` combines its source into the accumulator
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @no_dimensions(%v: vector<2xi32>, %acc: vector<2xi32>) -> vector<2xi32> {
  %0 = vector.multi_reduction <add>, %v, %acc [] : vector<2xi32> to vector<2xi32>
  return %0 : vector<2xi32>
}
