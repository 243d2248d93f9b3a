// Each function is defined only on sizes that chance would not find.
// TEST: check %s --inputs 600 --opt mlir-opt-22 -- --linalg-generalize-named-ops --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops
// SHOWS: verdict: agree
func.func @strided_window(%image: tensor<?x?x?xi32>, %filter: tensor<5x?x?xi32>, %out: tensor<?x11x?xi32>) -> tensor<?x11x?xi32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<3> : tensor<1xi64>} ins(%image, %filter : tensor<?x?x?xi32>, tensor<5x?x?xi32>) outs(%out : tensor<?x11x?xi32>) -> tensor<?x11x?xi32>
  return %r : tensor<?x11x?xi32>
}

func.func @split(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>, %c: tensor<?x?xi32>, %m: index, %n: index) -> tensor<?x?x3x7xi32> {
  %sum = linalg.add ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  %r = tensor.expand_shape %sum [[0], [1, 2, 3]] output_shape [%m, %n, 3, 7] : tensor<?x?xi32> into tensor<?x?x3x7xi32>
  return %r : tensor<?x?x3x7xi32>
}

func.func @far_slice(%t: tensor<?x?xi32>, %at: index) -> tensor<6x5xi32> {
  %r = tensor.extract_slice %t[40, %at] [6, 5] [3, 7] : tensor<?x?xi32> to tensor<6x5xi32>
  return %r : tensor<6x5xi32>
}
