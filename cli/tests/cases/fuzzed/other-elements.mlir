// An operation that moves elements cannot change their type.
// TEST: run %s --arg [1,2]
// EXIT: 2
// SHOWS: turns tensor<2xi8> into tensor<2xi128>
func.func @f(%pair: tensor<2xi8>) -> tensor<2xi128> {
  %0 = tensor.concat dim(0) %pair : (tensor<2xi8>) -> tensor<2xi128>
  return %0 : tensor<2xi128>
}
