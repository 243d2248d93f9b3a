// PASS: canonicalize
// CAUSE: a masked reduction of one lane with no accumulator is folded to that lane, whatever the mask.
// WITNESS: v = [7], mask = [false] gives 0 before and 7 after
// CONFIRMED: Definition: a lane that `vector.mask` turns off takes no part in the operation
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @single(%v: vector<1xi32>, %mask: vector<1xi1>) -> i32 {
  %0 = vector.mask %mask { vector.reduction <add>, %v : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %0 : i32
}
