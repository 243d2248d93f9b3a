// PASS: lower-vector-multi-reduction
// CAUSE: a scalable parallel dimension is unrolled over its base size only.
// WITNESS: at vscale 2 the upper half of the result is zero
// CONFIRMED: Definition: a `vector<[2]xi32>` has 2 * vscale lanes
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#224174
// TEST: check %s --opt mlir-opt-22 -- --lower-vector-multi-reduction=lowering-strategy=inner-reduction
// EXIT: 1
// SHOWS: verdict: miscompile in --lower-vector-multi-reduction
func.func @rows(%v: vector<[2]x2xi32>, %acc: vector<[2]xi32>) -> vector<[2]xi32> {
  %0 = vector.multi_reduction <add>, %v, %acc [1] : vector<[2]x2xi32> to vector<[2]xi32>
  return %0 : vector<[2]xi32>
}
