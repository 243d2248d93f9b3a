// TEST: check %s --opt mlir-opt-22 -- --tosa-to-tensor
// SHOWS: verdict: agree
func.func @only_element(%t: tensor<1x1xi8>) -> tensor<i8> {
  %none = tosa.const_shape {values = dense<> : tensor<0xindex>} : () -> !tosa.shape<0>
  %r = tosa.reshape %t, %none : (tensor<1x1xi8>, !tosa.shape<0>) -> tensor<i8>
  return %r : tensor<i8>
}
