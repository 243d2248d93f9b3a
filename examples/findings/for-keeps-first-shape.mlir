// PASS: canonicalize
// CAUSE: A cast of the initial value is folded into `scf.for`, so the carried tensor keeps its first size although the body changes it.
// WITNESS: n = 1 gives the size 4 before and 2 after
// CONFIRMED: JIT: prints 4 before the pass and 2 after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @grow(%t: tensor<2xi32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %start = tensor.cast %t : tensor<2xi32> to tensor<?xi32>
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%all = %start) -> tensor<?xi32> {
    %size = tensor.dim %all, %c0 : tensor<?xi32>
    %twice = arith.addi %size, %size : index
    %longer = tensor.empty(%twice) : tensor<?xi32>
    scf.yield %longer : tensor<?xi32>
  }
  %size = tensor.dim %r, %c0 : tensor<?xi32>
  return %size : index
}
