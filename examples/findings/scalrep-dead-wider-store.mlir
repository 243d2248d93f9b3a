// PASS: affine-scalrep
// CAUSE: A vector store is taken for dead because a scalar store overwrites its first element.
// WITNESS: %m = 0, %a = 0, %v = [1, 2]: argument 0: 1 of 4 elements differ; at [1] expected 2, got 0
// CONFIRMED: JIT: ( 0, 2, 0, 0 ) before the pass and ( 0, 0, 0, 0 ) after
// FOUND: check of a program written to probe the pass
// UPSTREAM: llvm/llvm-project#113687
// TEST: check %s --opt mlir-opt-22 -- --affine-scalrep
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-scalrep
func.func @f(%m: memref<4xi32>, %a: i32, %v: vector<2xi32>) {
  affine.vector_store %v, %m[0] : memref<4xi32>, vector<2xi32>
  affine.store %a, %m[0] : memref<4xi32>
  return
}
