// PASS: test-vector-reduction-to-spirv-dot-prod
// CAUSE: a sum that wraps becomes a dot product that saturates.
// WITNESS: a = b = [1, 2, 3, 4], start = -1 gives 29 before and -1 after
// CONFIRMED: Definition: an integer vector.reduction wraps, and UDotAccSat saturates
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-vector-reduction-to-spirv-dot-prod
// EXIT: 1
// SHOWS: verdict: miscompile in --test-vector-reduction-to-spirv-dot-prod
func.func @dot(%a: vector<4xi8>, %b: vector<4xi8>, %start: i32) -> i32 {
  %x = arith.extui %a : vector<4xi8> to vector<4xi32>
  %y = arith.extui %b : vector<4xi8> to vector<4xi32>
  %products = arith.muli %x, %y : vector<4xi32>
  %0 = vector.reduction <add>, %products, %start : vector<4xi32> into i32
  return %0 : i32
}
