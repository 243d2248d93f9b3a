// PASS: convert-index-to-spirv
// CAUSE: both candidate quotients are computed, and the one that is not chosen divides the lowest number by -1.
// WITNESS: n = 2147483647, m = -1 gives -2147483647 before and is undefined after
// CONFIRMED: Definition: SDiv of the lowest number by -1 is undefined in SPIR-V
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-index-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-index-to-spirv
func.func @quotient(%n: index, %m: index) -> index {
  %0 = index.ceildivs %n, %m
  return %0 : index
}
