// The fold keeps a signalling NaN that the operation would have made quiet.
// TEST: check %s -e payload --arg 0x7F800001 --opt mlir-opt-22 -- --canonicalize
// EXIT: 3
// SHOWS: verdict: unchecked
// TEST: check %s -e payload --opt mlir-opt-22 -- --canonicalize
// SHOWS: verdict: agree
func.func @payload(%x: f32) -> i8 {
  %0 = arith.minimumf %x, %x : f32
  %1 = arith.bitcast %0 : f32 to i32
  %c16 = arith.constant 16 : i32
  %2 = arith.shrui %1, %c16 : i32
  %3 = arith.trunci %2 : i32 to i8
  return %3 : i8
}
