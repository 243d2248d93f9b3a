// PASS: affine-scalrep
// CAUSE: A store is forwarded past a vector store that starts at another element and covers it.
// WITNESS: %m = 0, %a = 0, %v = [1, 2]: result 0: expected 2, got 0
// CONFIRMED: JIT: 2, ( 1, 2, 0, 0 ) before the pass and 0, ( 1, 2, 0, 0 ) after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --affine-scalrep
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-scalrep
func.func @f(%m: memref<4xi32>, %a: i32, %v: vector<2xi32>) -> i32 {
  affine.store %a, %m[1] : memref<4xi32>
  affine.vector_store %v, %m[0] : memref<4xi32>, vector<2xi32>
  %r = affine.load %m[1] : memref<4xi32>
  return %r : i32
}
