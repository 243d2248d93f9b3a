// PASS: test-scalar-vector-transfer-lowering
// CAUSE: An extraction from a read becomes a load at its position, so a position that only gave poison now leaves the buffer.
// WITNESS: lane = -1 gives poison before, and loads element -1 after
// CONFIRMED: Definition: `vector.extract` at -1 is poison, and `memref.load` out of bounds is undefined
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-scalar-vector-transfer-lowering
// EXIT: 1
// SHOWS: verdict: miscompile in --test-scalar-vector-transfer-lowering
func.func @lane_or_zero(%m: memref<4xi32>, %lane: index) -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %v = vector.transfer_read %m[%c0], %zero {in_bounds = [true]} : memref<4xi32>, vector<4xi32>
  %x = vector.extract %v[%lane] : i32 from vector<4xi32>
  %is_none = arith.cmpi slt, %lane, %c0 : index
  %r = arith.select %is_none, %zero, %x : i32
  return %r : i32
}
