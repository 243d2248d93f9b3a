// PASS: loop-invariant-code-motion
// CAUSE: `affine.apply` counts as speculatable even if it divides by a symbol.
// WITNESS: %x = 0, %n = 0: undefined behaviour: the divisor in an affine expression is 0, but must be positive
// CONFIRMED: JIT: 0 before the pass and SIGFPE after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --loop-invariant-code-motion
// EXIT: 1
// SHOWS: verdict: miscompile in --loop-invariant-code-motion
func.func @f(%x: index, %n: i8) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %d = arith.index_castui %n : i8 to index
  %r = scf.for %i = %c0 to %d step %c1 iter_args(%s = %c0) -> index {
    %q = affine.apply affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%x, %d]
    scf.yield %q : index
  }
  return %r : index
}
