// PASS: transform-interpreter
// CAUSE: `pad_tiling_interface` cuts the padded result to a size that it computes from the loops, which is one too large where a sum indexes the output.
// WITNESS: a = 1x2, out = 1x2 gives a 1x2 result before and 1x3 after
// CONFIRMED: Definition: the result of `linalg.generic` has the shape of its output operand
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 1
// SHOWS: verdict: miscompile in --transform-interpreter
func.func @shear(%a: tensor<?x2xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, i + j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : tensor<?x2xf32>) outs(%out : tensor<?x?xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %padded, %pad = transform.structured.pad_tiling_interface %op to padding_sizes [2] pad_to_multiple_of
      {padding_values = [0.0 : f32, 0.0 : f32]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
