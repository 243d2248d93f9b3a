// PASS: convert-arith-to-spirv
// CAUSE: the remainder is negated unless the dividend equals its own magnitude, which the lowest number does.
// WITNESS: a = -2147483648, b = 3 gives -2 before and 2 after
// CONFIRMED: Definition: the result of remsi has the sign of the dividend
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-arith-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-arith-to-spirv
func.func @remainder(%a: i32, %b: i32) -> i32 {
  %0 = arith.remsi %a, %b : i32
  return %0 : i32
}
