// Our verifier lets these through, so their decoders must refuse them.
// TEST: run %s -e too_few
// EXIT: 2
// SHOWS: operands and a result that suit the operation
// TEST: run %s -e too_wide
// EXIT: 2
// SHOWS: operands and a result that suit the operation
// TEST: run %s -e too_many_axes
// EXIT: 2
// SHOWS: a permutation
// TEST: run %s -e other_body --arg 1.0
// EXIT: 2
// SHOWS: a body that fits the signature
func.func @too_few() {
  %0 = arith.constant dense<true> : vector<2xi1>
  %1 = "spirv.Select"(%0, %0) : (vector<2xi1>, vector<2xi1>) -> vector<2xi1>
  return
}

func.func @too_wide() {
  %0 = arith.constant 1.0 : f128
  %1 = "math.isfinite"(%0) : (f128) -> f128
  return
}

func.func @too_many_axes() {
  %0 = arith.constant dense<1> : tensor<2x3xi8>
  %1 = linalg.transpose ins(%0 : tensor<2x3xi8>) outs(%0 : tensor<2x3xi8>) permutation = [1, 5, 0]
  return
}

"own.func"() ({
^bb0(%two: tensor<2xf32>):
  "llvm.return"() : () -> ()
}) {sym_name = "other_body", function_type = (tensor<f32>) -> ()} : () -> ()
