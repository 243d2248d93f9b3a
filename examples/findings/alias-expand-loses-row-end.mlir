// PASS: fold-memref-alias-ops
// CAUSE: A read that may run past the end of a row is moved to the flat buffer, where it reads the next row in place of its padding.
// WITNESS: [1, 2, 3, 4] at column 1 with padding 9 gives [2, 9] before and [2, 3] after
// CONFIRMED: JIT: prints ( 2, 9 ) before the pass and ( 2, 3 ) after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --fold-memref-alias-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --fold-memref-alias-ops
func.func @first_row(%flat: memref<4xi32>, %column: index, %padding: i32) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %rows = memref.expand_shape %flat [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
  %lanes = vector.transfer_read %rows[%c0, %column], %padding : memref<2x2xi32>, vector<2xi32>
  return %lanes : vector<2xi32>
}
