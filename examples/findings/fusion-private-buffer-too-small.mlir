// PASS: affine-loop-fusion
// CAUSE: A consumer that reads more than its producer wrote is pointed at a private buffer that holds only the written part.
// WITNESS: [[0, 0], [0, 7]] with x = 9 copies [9, 7] before, and reads past a buffer of one element after
// CONFIRMED: Definition: the output loads row 1 of a memref<1x1xi32>, which is out of bounds
// FOUND: fuzz
// UPSTREAM: llvm/llvm-project#212039
// TEST: check %s --opt mlir-opt-22 -- '--pass-pipeline=builtin.module(func.func(affine-loop-fusion{mode=greedy}))'
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-fusion
func.func @fill_row_copy_column(%matrix: memref<2x2xi32>, %column: memref<2xi32>, %x: i32) {
  affine.for %j = 0 to 2 {
    affine.store %x, %matrix[0, %j] : memref<2x2xi32>
  }
  affine.for %i = 0 to 2 {
    %element = affine.load %matrix[%i, 1] : memref<2x2xi32>
    affine.store %element, %column[%i] : memref<2xi32>
  }
  return
}
