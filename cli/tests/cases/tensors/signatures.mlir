// TEST: check %s --inputs 100 --opt mlir-opt-21 -- --one-shot-bufferize=bufferize-function-boundaries --drop-equivalent-buffer-results --convert-linalg-to-loops
// SHOWS: verdict: agree
// TEST: check %s --inputs 100 --opt mlir-opt-22 -- '--one-shot-bufferize=bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map' --buffer-results-to-out-params=modify-public-functions --convert-linalg-to-loops
// SHOWS: verdict: agree
func.func @update(%a: tensor<?x3xi32>, %b: tensor<?x3xi32>) -> (tensor<?x3xi32>, tensor<3xi32>) {
  %row = tensor.extract_slice %a[0, 0] [1, 3] [1, 1] : tensor<?x3xi32> to tensor<3xi32>
  %r = linalg.sub ins(%a, %b : tensor<?x3xi32>, tensor<?x3xi32>) outs(%b : tensor<?x3xi32>) -> tensor<?x3xi32>
  return %r, %row : tensor<?x3xi32>, tensor<3xi32>
}
