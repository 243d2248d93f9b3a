// PASS: affine-super-vectorize
// CAUSE: A store to every second element is vectorized as a store to adjacent ones.
// WITNESS: [1, 2, 3, 4] with x = 9 becomes [9, 2, 9, 4] before and [9, 9, 3, 4] after
// CONFIRMED: JIT: prints ( 9, 2, 9, 4 ) before the pass and ( 9, 9, 3, 4 ) after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- '--pass-pipeline=builtin.module(func.func(affine-super-vectorize{virtual-vector-size=2}))'
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-super-vectorize
func.func @fill_even(%buffer: memref<4xi32>, %x: i32) {
  affine.for %i = 0 to 2 {
    affine.store %x, %buffer[%i * 2] : memref<4xi32>
  }
  return
}
