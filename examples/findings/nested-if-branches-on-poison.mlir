// PASS: canonicalize
// CAUSE: Two nested conditions are joined with `andi`, so a poison inner one now decides a branch.
// WITNESS: %c = false, %x = -1, %m = 0: undefined behaviour: the condition is poison
// CONFIRMED: Definition: `andi` passes poison on, and the `llvm.cond_br` that `scf.if` becomes is undefined on it
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @f(%c: i1, %x: i8, %m: memref<i8>) {
  %z = arith.constant 0 : i8
  %s = arith.shli %x, %x : i8
  %t = arith.cmpi eq, %s, %z : i8
  scf.if %c {
    scf.if %t {
      memref.store %x, %m[] : memref<i8>
    }
  }
  return
}
