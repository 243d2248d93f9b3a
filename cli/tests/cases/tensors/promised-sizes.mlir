// The script promises at most four elements, so a longer input is no witness.
// TEST: check %s --inputs 60 --opt mlir-opt-22 -- --transform-interpreter
// SHOWS: larger than the transform script promises
// SHOWS: verdict: agree
func.func @sum(%a: tensor<?xi32>, %b: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.add ins(%a, %b : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %add = transform.structured.match ops{["linalg.add"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %add vector_sizes [4] : !transform.any_op
    transform.yield
  }
}
