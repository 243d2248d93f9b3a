// PASS: test-scalar-vector-transfer-lowering
// CAUSE: a write of one lane becomes a `memref.store` even if it may be out of bounds.
// WITNESS: at = 4 writes nothing before, and past the buffer after
// CONFIRMED: Definition: without `in_bounds`, a transfer may start out of bounds and then writes nothing
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-scalar-vector-transfer-lowering
// EXIT: 1
// SHOWS: verdict: miscompile in --test-scalar-vector-transfer-lowering
func.func @write(%m: memref<4xi32>, %at: index, %v: vector<1xi32>) {
  vector.transfer_write %v, %m[%at] : vector<1xi32>, memref<4xi32>
  return
}
