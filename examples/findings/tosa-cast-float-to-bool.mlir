// PASS: canonicalize
// CAUSE: A constant cast from float to i1 is folded as a signed conversion to one bit, not as a comparison with zero.
// WITNESS: 7.0 gives true before and false after
// CONFIRMED: Definition: a TOSA cast to bool is true for every value but zero
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @is_nonzero() -> tensor<1xi1> {
  %seven = "tosa.const"() <{values = dense<7.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %flag = tosa.cast %seven : (tensor<1xf32>) -> tensor<1xi1>
  return %flag : tensor<1xi1>
}
