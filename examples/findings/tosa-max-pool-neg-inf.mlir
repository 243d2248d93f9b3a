// PASS: tosa-to-linalg-named
// CAUSE: the maximum of tosa.max_pool2d starts from the lowest finite float, so a window that holds only -inf comes out finite.
// WITNESS: a window of -inf gives -inf before and -3.4028235e38 after
// CONFIRMED: Definition: the result is the largest element of the window
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named))"
// EXIT: 1
// SHOWS: expected 0xFF800000, got -3.4028235e38
// SHOWS: verdict: miscompile in --tosa-to-linalg-named
func.func @peak(%x: tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32> {
  %r = tosa.max_pool2d %x {kernel = array<i64: 1, 2>, stride = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>} : (tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32>
  return %r : tensor<1x1x1x1xf32>
}
