// PASS: convert-math-to-spirv
// CAUSE: the leading zeros of an i8 that lives in i32 are counted over 32 bits.
// WITNESS: x = 0 gives 8 before and 32 after
// CONFIRMED: Definition: ctlz counts within the operand's own width
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --convert-math-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-math-to-spirv
func.func @leading_zeros(%x: i8) -> i8 {
  %0 = math.ctlz %x : i8
  return %0 : i8
}
