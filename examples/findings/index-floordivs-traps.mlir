// PASS: convert-index-to-llvm
// CAUSE: Both candidate quotients are computed, and the one that is not chosen divides the lowest index by -1.
// WITNESS: %a = -9223372036854775807, %b = -1: undefined behaviour: signed division overflows
// CONFIRMED: Definition: the quotient fits, and `llvm.sdiv` of the lowest number by -1 is undefined
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-index-to-llvm
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-index-to-llvm
func.func @f(%a: index, %b: index) -> index {
  %r = index.floordivs %a, %b
  return %r : index
}
