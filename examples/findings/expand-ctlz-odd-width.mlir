// PASS: math-expand-ops
// CAUSE: The binary search halves the width, which miscounts unless it is a power of two.
// WITNESS: %x = 1: result 0: expected 11, got 10
// CONFIRMED: JIT: 11 before the pass and 10 after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @f(%x: i12) -> i12 {
  %r = math.ctlz %x : i12
  return %r : i12
}
