// PASS: affine-loop-coalescing
// CAUSE: The trip counts of two empty loops are negative, and their product is positive.
// WITNESS: %a = -1, %b = -1, %m = 0: undefined behaviour: a basis is -1, but must be positive
// CONFIRMED: JIT: 0 before the pass and 1 after
// FOUND: check of a program written to probe the pass
// UPSTREAM: llvm/llvm-project#223231
// TEST: check %s --opt mlir-opt-22 -- --affine-loop-coalescing
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-coalescing
func.func @f(%a: i8, %b: i8, %m: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %rows = arith.index_cast %a : i8 to index
  %columns = arith.index_cast %b : i8 to index
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      memref.store %one, %m[] : memref<i32>
    }
  }
  return
}
