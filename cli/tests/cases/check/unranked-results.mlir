// Lowering moves the descriptor of a returned unranked memref from the stack to the heap, in two steps.
// TEST: check %s --opt mlir-opt-22 -- --finalize-memref-to-llvm --convert-func-to-llvm --reconcile-unrealized-casts
// SHOWS: verdict: agree
func.func private @elsewhere() -> memref<*xi8>
func.func @forget_rank(%m: memref<2xi8>) -> memref<*xi8> {
  %r = memref.cast %m : memref<2xi8> to memref<*xi8>
  return %r : memref<*xi8>
}
func.func @rank_of_result() -> index {
  %m = call @elsewhere() : () -> memref<*xi8>
  %r = memref.rank %m : memref<*xi8>
  return %r : index
}
