// PASS: flatten-memref
// CAUSE: A transfer on a buffer whose last stride is not one becomes a transfer of adjacent elements.
// WITNESS: every second element of [1, 2, 3, 4] is [1, 3] before and [1, 2] after
// CONFIRMED: JIT: prints ( 1, 3 ) before the pass and ( 1, 2 ) after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --flatten-memref
// EXIT: 1
// SHOWS: verdict: miscompile in --flatten-memref
func.func @row(%view: memref<1x2xi32, strided<[4, 2]>>, %padding: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %lanes = vector.transfer_read %view[%c0, %c0], %padding {in_bounds = [true]}
    : memref<1x2xi32, strided<[4, 2]>>, vector<2xi32>
  return %lanes : vector<2xi32>
}
