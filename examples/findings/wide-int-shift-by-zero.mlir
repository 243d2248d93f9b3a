// PASS: arith-emulate-wide-int
// CAUSE: the bits that cross between the halves are shifted by the width minus the amount, which for an amount of zero is the whole width.
// WITNESS: x = 1, by = 0 gives 1 before and poison after
// CONFIRMED: Definition: `arith.shrui` by the width of its type is poison, and a shift by zero is not
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --arith-emulate-wide-int=widest-int-supported=32
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-emulate-wide-int
func.func @shift(%x: i64, %by: i64) -> i64 {
  %0 = arith.shli %x, %by : i64
  return %0 : i64
}
