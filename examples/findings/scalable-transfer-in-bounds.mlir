// PASS: canonicalize
// CAUSE: a scalable dimension is marked as in bounds when only its base size fits.
// WITNESS: at vscale 2 the read is padded before, and runs past the buffer after
// CONFIRMED: Definition: a `vector<[4]xi32>` has 4 * vscale lanes, and `in_bounds` promises that all of them fit
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#213506
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @read(%m: memref<4xi32>) -> vector<[4]xi32> {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %0 = vector.transfer_read %m[%c0], %pad : memref<4xi32>, vector<[4]xi32>
  return %0 : vector<[4]xi32>
}
