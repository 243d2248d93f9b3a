// The script's author vouches for the branch, so the pass is not to blame where it is the wrong one.
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 3
// SHOWS: a difference that what the script tells `transform.scf.take_assumed_branch` could explain
func.func @guarded(%is_on: i1, %m: memref<i8>, %x: i8) {
  scf.if %is_on {
    memref.store %x, %m[] : memref<i8>
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %if = transform.structured.match ops{["scf.if"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.scf.take_assumed_branch %if : (!transform.any_op) -> ()
    transform.yield
  }
}
