// `tosa.mul` becomes `tosa.apply_scale` even with a negative factor, or a shift that no scale may have.
// TEST: check %s --opt mlir-opt-22 --inputs 300 -- --pass-pipeline=builtin.module(func.func(tosa-to-linalg,tosa-to-arith{include-apply-rescale}))
// SHOWS: agree      @product
// TEST: run %s --arg [7] --arg [-3] --arg [1]
// SHOWS: [-10]
func.func @product(%a: tensor<1xi32>, %b: tensor<1xi32>, %shift: tensor<1xi8>) -> tensor<1xi32> {
  %0 = tosa.mul %a, %b, %shift : (tensor<1xi32>, tensor<1xi32>, tensor<1xi8>) -> tensor<1xi32>
  return %0 : tensor<1xi32>
}
