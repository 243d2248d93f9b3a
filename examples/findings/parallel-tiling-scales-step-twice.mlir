// PASS: scf-parallel-loop-tiling
// CAUSE: The guard of a partial tile multiplies the inner variable by the step, which it already goes in, so iterations are skipped.
// WITNESS: x = 9 is stored at 0, 2 and 4 before, and at 0 and 2 after
// CONFIRMED: JIT: prints ( 9, 0, 9, 0, 9, 0 ) before the pass and ( 9, 0, 9, 0, 0, 0 ) after
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#203693
// TEST: check %s --opt mlir-opt-22 -- '--scf-parallel-loop-tiling=parallel-loop-tile-sizes=4 no-min-max-bounds=true'
// EXIT: 1
// SHOWS: verdict: miscompile in --scf-parallel-loop-tiling
func.func @even(%m: memref<6xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  scf.parallel (%i) = (%c0) to (%c6) step (%c2) {
    memref.store %x, %m[%i] : memref<6xi32>
  }
  return
}
