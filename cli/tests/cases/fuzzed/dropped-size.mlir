// Only a size of one may be dropped from a slice.
// TEST: run %s --arg [1,2] --arg 5
// EXIT: 2
// SHOWS: sizes and strides that fit the slice's type
func.func @f(%pair: tensor<2xi8>, %at: index) -> tensor<i8> {
  %0 = tensor.extract_slice %pair[%at] [0] [1] : tensor<2xi8> to tensor<i8>
  return %0 : tensor<i8>
}
