// PASS: transform-interpreter
// CAUSE: `rewrite_narrow_types` packs the narrow lanes in the source's width, although the result is wider.
// WITNESS: every input gives poison after
// CONFIRMED: Definition: `arith.shli` by 16 or more is poison in i16
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 1
// SHOWS: verdict: miscompile in --transform-interpreter
func.func @pack(%v: vector<8xi16>) -> vector<1xi32> {
  %0 = arith.trunci %v : vector<8xi16> to vector<8xi4>
  %1 = vector.bitcast %0 : vector<8xi4> to vector<1xi32>
  return %1 : vector<1xi32>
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
