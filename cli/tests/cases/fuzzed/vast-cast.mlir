// The number of elements does not fit a word.
// TEST: run %s
// EXIT: 2
// SHOWS: a value of the declared type
func.func @main() -> index {
  %0 = spirv.Constant dense<1> : tensor<4xi32> : !spirv.array<4 x i32>
  %1 = builtin.unrealized_conversion_cast %0 : !spirv.array<4 x i32> to tensor<4611686018427387905x4xi32>
  %c0 = arith.constant 0 : index
  %2 = tensor.dim %1, %c0 : tensor<4611686018427387905x4xi32>
  return %2 : index
}
