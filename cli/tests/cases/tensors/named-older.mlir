// MLIR writes out each operation's indexing maps, which must be the ones that we assume.
// TEST: check %s --inputs 4 --opt mlir-opt-17 -- --linalg-generalize-named-ops
// SHOWS: verdict: agree
func.func @matmul_unsigned(%a: tensor<2x4xi32>, %b: tensor<4x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.matmul_unsigned ins(%a, %b : tensor<2x4xi32>, tensor<4x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
func.func @matmul_transpose_a(%a: tensor<4x2xi32>, %b: tensor<4x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.matmul_transpose_a ins(%a, %b : tensor<4x2xi32>, tensor<4x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
func.func @matmul_transpose_b(%a: tensor<2x4xi32>, %b: tensor<2x4xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.matmul_transpose_b ins(%a, %b : tensor<2x4xi32>, tensor<2x4xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
func.func @batch_matmul_transpose_a(%a: tensor<3x4x2xi32>, %b: tensor<3x4x2xi32>, %c: tensor<3x2x2xi32>) -> tensor<3x2x2xi32> {
  %r = linalg.batch_matmul_transpose_a ins(%a, %b : tensor<3x4x2xi32>, tensor<3x4x2xi32>) outs(%c : tensor<3x2x2xi32>) -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}
func.func @batch_matmul_transpose_b(%a: tensor<3x2x4xi32>, %b: tensor<3x2x4xi32>, %c: tensor<3x2x2xi32>) -> tensor<3x2x2xi32> {
  %r = linalg.batch_matmul_transpose_b ins(%a, %b : tensor<3x2x4xi32>, tensor<3x2x4xi32>) outs(%c : tensor<3x2x2xi32>) -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}
