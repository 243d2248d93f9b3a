// PASS: convert-math-to-spirv
// CAUSE: The leading zeros of a narrow integer are counted in the 32-bit word that holds it.
// WITNESS: x = 0 gives 8 before and 32 after
// CONFIRMED: Definition: math.ctlz of zero is the width of its type
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --convert-math-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-math-to-spirv
func.func @leading_zeros(%x: i8) -> i8 {
  %count = math.ctlz %x : i8
  return %count : i8
}
