// MLIR 22 folds this pack to a constant, and so loses the padding.
// TEST: check %s --opt mlir-opt-22 -- --symbol-dce --cse --canonicalize --one-shot-bufferize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @padded_rows(%pad: i32) -> tensor<3x8xi32> {
  %fives = arith.constant dense<5> : tensor<19xi32>
  %blank = tensor.empty() : tensor<3x8xi32>
  %spare = tensor.empty() : tensor<3x8xi32>
  %rows = linalg.pack %fives padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [8] into %blank : tensor<19xi32> -> tensor<3x8xi32>
  return %rows : tensor<3x8xi32>
}
