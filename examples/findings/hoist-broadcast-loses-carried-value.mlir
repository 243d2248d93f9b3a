// PASS: transform-interpreter
// CAUSE: `hoist_redundant_vector_broadcasts` makes the loop body read the first value in every iteration, and not the carried one.
// WITNESS: v = [[1]] is doubled twice and gives [[4]] before, and [[2]] after
// CONFIRMED: JIT: prints ( ( 4 ) ) before the pass and ( ( 2 ) ) after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 1
// SHOWS: verdict: miscompile in --transform-interpreter
func.func @double_twice(%v: vector<1x1xi32>) -> vector<1x1xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%rows = %v) -> vector<1x1xi32> {
    %row = vector.extract %rows[0] : vector<1xi32> from vector<1x1xi32>
    %twice = arith.addi %row, %row : vector<1xi32>
    %next = vector.broadcast %twice : vector<1xi32> to vector<1x1xi32>
    scf.yield %next : vector<1x1xi32>
  }
  return %r : vector<1x1xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.hoist_redundant_vector_broadcasts %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
