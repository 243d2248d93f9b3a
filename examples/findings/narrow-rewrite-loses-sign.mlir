// PASS: transform-interpreter
// CAUSE: `rewrite_narrow_types` gathers the bits of each narrow lane into a byte, and extends the sign of the byte.
// WITNESS: bytes = [7, 0, 0] gives -1 in lane 0 before and 7 after
// CONFIRMED: JIT: with bytes = [1, 2, 3], lane 5 is -2 before the pass and 6 after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 1
// SHOWS: verdict: miscompile in --transform-interpreter
func.func @unpack(%bytes: vector<3xi8>) -> vector<8xi16> {
  %0 = vector.bitcast %bytes : vector<3xi8> to vector<8xi3>
  %1 = arith.extsi %0 : vector<8xi3> to vector<8xi16>
  return %1 : vector<8xi16>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield
  }
}
