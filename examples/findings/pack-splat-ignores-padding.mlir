// PASS: canonicalize
// CAUSE: A pack of a splat constant is folded to a splat even though its padding value is not a constant.
// WITNESS: padding = 0 gives [[5, 0]] before and [[5, 5]] after
// CONFIRMED: Definition: linalg.pack fills the rest of an incomplete tile with its padding value
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @pack_one(%padding: i32, %target: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %five = arith.constant dense<5> : tensor<1xi32>
  %packed = linalg.pack %five padding_value(%padding : i32) inner_dims_pos = [0] inner_tiles = [2] into %target
    : tensor<1xi32> -> tensor<1x2xi32>
  return %packed : tensor<1x2xi32>
}
