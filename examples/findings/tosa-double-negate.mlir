// PASS: canonicalize
// CAUSE: two tosa.negate in a row are folded away, but each saturates, so the lowest i8 does not come back.
// WITNESS: -128 gives -127 before and -128 after
// CONFIRMED: Definition: the specification's NEGATE clips its result to the element type
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: expected -127, got -128
// SHOWS: verdict: miscompile in --canonicalize
func.func @twice(%x: tensor<1xi8>) -> tensor<1xi8> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %once = tosa.negate %x, %zero, %zero : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  %twice = tosa.negate %once, %zero, %zero : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  return %twice : tensor<1xi8>
}
