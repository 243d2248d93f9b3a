// PASS: transform-interpreter
// CAUSE: `extract_address_computations` takes a subview from the start of a transfer, which may lie past the end of the buffer.
// WITNESS: at = 5 gives the padding before, and takes a subview of size -1 after
// CONFIRMED: Definition: a transfer may start out of bounds, and a subview that does is undefined
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --transform-interpreter
// EXIT: 1
// SHOWS: verdict: miscompile in --transform-interpreter
func.func @window(%m: memref<4xi32>, %at: index, %pad: i32) -> vector<2xi32> {
  %v = vector.transfer_read %m[%at], %pad : memref<4xi32>, vector<2xi32>
  return %v : vector<2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield
  }
}
