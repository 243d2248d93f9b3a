// PASS: tosa-to-linalg
// CAUSE: the source position of tosa.resize is divided towards zero and not rounded down, so a negative offset extrapolates past the edge.
// WITNESS: the pixels [0, 100] give a first output of 0 before and -100 after
// CONFIRMED: Definition: the specification's RESIZE takes the floor of the position, so weights are never negative
// FOUND: check of a program written to probe the pass
// UPSTREAM: llvm/llvm-project#193821
// TEST: check %s --opt mlir-opt-22 -e upscale --arg "[[[[0], [100]]]]" -- "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))"
// EXIT: 1
// SHOWS: at [0, 0, 0, 0] expected 0, got -100
// SHOWS: verdict: miscompile in --tosa-to-linalg
func.func @upscale(%row: tensor<1x1x2x1xi8>) -> tensor<1x1x4x1xi32> {
  %scale = tosa.const_shape {values = dense<[1, 1, 4, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[0, -1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[0, 1]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %r = tosa.resize %row, %scale, %offset, %border {mode = BILINEAR} : (tensor<1x1x2x1xi8>, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x1x4x1xi32>
  return %r : tensor<1x1x4x1xi32>
}
