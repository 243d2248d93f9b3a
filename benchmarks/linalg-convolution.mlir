// SIZES: 1 10
// PEER: jit
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %two = arith.constant 2.0 : f32
  %zero = arith.constant 0.0 : f32
  %e0 = tensor.empty() : tensor<${N}x34x34x16xf32>
  %e1 = tensor.empty() : tensor<3x3x16x16xf32>
  %e2 = tensor.empty() : tensor<${N}x32x32x16xf32>
  %image = linalg.fill ins(%two : f32) outs(%e0 : tensor<${N}x34x34x16xf32>) -> tensor<${N}x34x34x16xf32>
  %filter = linalg.fill ins(%two : f32) outs(%e1 : tensor<3x3x16x16xf32>) -> tensor<3x3x16x16xf32>
  %init = linalg.fill ins(%zero : f32) outs(%e2 : tensor<${N}x32x32x16xf32>) -> tensor<${N}x32x32x16xf32>
  %out = linalg.conv_2d_nhwc_hwcf ins(%image, %filter : tensor<${N}x34x34x16xf32>, tensor<3x3x16x16xf32>)
      outs(%init : tensor<${N}x32x32x16xf32>) -> tensor<${N}x32x32x16xf32>
  %x = tensor.extract %out[%c0, %c0, %c0, %c0] : tensor<${N}x32x32x16xf32>
  %r = arith.fptosi %x : f32 to i32
  return %r : i32
}
