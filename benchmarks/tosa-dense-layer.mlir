// SIZES: 100 1000
// PEER: jit
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %x = "tosa.const"() <{values = dense<0.5> : tensor<1x${N}x128xf32>}> : () -> tensor<1x${N}x128xf32>
  %w = "tosa.const"() <{values = dense<0.25> : tensor<1x128x128xf32>}> : () -> tensor<1x128x128xf32>
  %y = tosa.matmul %x, %w, %zero, %zero : (tensor<1x${N}x128xf32>, tensor<1x128x128xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x${N}x128xf32>
  %t = tosa.tanh %y : (tensor<1x${N}x128xf32>) -> tensor<1x${N}x128xf32>
  %s = tosa.reduce_sum %t {axis = 2 : i32} : (tensor<1x${N}x128xf32>) -> tensor<1x${N}x1xf32>
  %v = tensor.extract %s[%c0, %c0, %c0] : tensor<1x${N}x1xf32>
  %r = arith.fptosi %v : f32 to i32
  return %r : i32
}
