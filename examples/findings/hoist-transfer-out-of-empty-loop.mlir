// PASS: transform-interpreter
// CAUSE: `hoist_redundant_vector_transfers` moves a read and a write out of a loop that may never run, unless it is given `verify_non_zero_trip`.
// WITNESS: row = 2, n = 0 touches nothing before, and row 2 of two rows after
// CONFIRMED: Definition: a dimension that a transfer does not run along must be in bounds
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#112752
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 1
// SHOWS: verdict: miscompile in --transform-interpreter
func.func @double(%m: memref<2x2xi32>, %row: index, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  scf.for %i = %c0 to %n step %c1 {
    %v = vector.transfer_read %m[%row, %c0], %pad {in_bounds = [true]} : memref<2x2xi32>, vector<2xi32>
    %twice = arith.addi %v, %v : vector<2xi32>
    vector.transfer_write %twice, %m[%row, %c0] {in_bounds = [true]} : vector<2xi32>, memref<2x2xi32>
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %hoisted = transform.structured.hoist_redundant_vector_transfers %f : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
