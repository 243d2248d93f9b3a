// PASS: fold-memref-alias-ops
// CAUSE: A subview that skips rows is folded into a 2-D vector load, which does not skip them.
// WITNESS: %m = [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]: result 0: 2 of 4 elements differ; at [1, 0] expected 9, got 5; at [1, 1] expected 10, got 6
// CONFIRMED: Definition: row 1 of the subview is row 2 of the source, and the output loads row 1
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --fold-memref-alias-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --fold-memref-alias-ops
func.func @f(%m: memref<4x4xi32>) -> vector<2x2xi32> {
  %c0 = arith.constant 0 : index
  %even = memref.subview %m[0, 0] [2, 4] [2, 1] : memref<4x4xi32> to memref<2x4xi32, strided<[8, 1]>>
  %r = vector.load %even[%c0, %c0] : memref<2x4xi32, strided<[8, 1]>>, vector<2x2xi32>
  return %r : vector<2x2xi32>
}
