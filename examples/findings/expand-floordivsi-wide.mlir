// PASS: arith-expand
// CAUSE: The constant -1 of the expansion is not sign-extended beyond 64 bits.
// WITNESS: %a = -1, %b = 2: result 0: expected -1, got 18446744073709551615
// CONFIRMED: Definition: the quotient rounds down, so -1 / 2 is -1; the JIT, which uses this expansion, gives 2^64 - 1
// FOUND: comparison with the JIT
// TEST: check %s --opt mlir-opt-22 -- --arith-expand
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-expand
func.func @f(%a: i128, %b: i128) -> i128 {
  %r = arith.floordivsi %a, %b : i128
  return %r : i128
}
