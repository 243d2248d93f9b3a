// TEST: check %s --opt mlir-opt-22 -- --int-range-optimizations
// SHOWS: verdict: agree
// TEST: diff %s range-probes.after.mlir --opt mlir-opt-22
// EXIT: 1
// SHOWS: expected false, got true
func.func @below() -> (i1, i1) {
  %x = test.with_bounds {smin = 2 : i8, smax = 9 : i8, umin = 2 : i8, umax = 9 : i8} : i8
  %nine = arith.constant 9 : i8
  %always = arith.cmpi sle, %x, %nine : i8
  %mostly = arith.cmpi slt, %x, %nine : i8
  return %always, %mostly : i1, i1
}
