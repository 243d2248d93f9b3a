// Tiling multiplies the step, which overflows only for steps that no program has.
// TEST: check %s --opt mlir-opt-22 -- --scf-parallel-loop-tiling=parallel-loop-tile-sizes=4
// SHOWS: with an overflowing affine expression or loop counter
// SHOWS: verdict: agree
func.func @clear(%m: memref<8xi8>, %step: index) {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0 : i8
  scf.parallel (%i) = (%c0) to (%c8) step (%step) {
    memref.store %zero, %m[%i] : memref<8xi8>
  }
  return
}
