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
// TEST: run %s -e vector_base
// EXIT: 2
// SHOWS: a memref or a tensor to access
// TEST: run %s -e wider_total
// EXIT: 2
// SHOWS: a result of the operand's type
// TEST: run %s -e vast_and_empty --arg []
// EXIT: 3
// SHOWS: unsupported: a value of type tensor<
func.func @vector_base() {
  %0 = arith.constant dense<1> : vector<2xi8>
  %1 = arith.constant 0 : index
  %2 = vector.load %0[%1] : vector<2xi8>, vector<2xi8>
  return
}

func.func @wider_total() {
  %0 = arith.constant 1 : i32
  %1 = "gpu.all_reduce"(%0) <{op = #gpu<all_reduce_op add>}> ({}) : (i32) -> i128
  return
}

func.func @vast_and_empty(%none: tensor<4000000000x4000000000x4000000000x0xi8>) {
  return
}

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
