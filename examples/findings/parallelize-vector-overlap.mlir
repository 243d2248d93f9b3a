// PASS: affine-parallelize
// CAUSE: Dependence analysis sees only the first element of a vector access.
// WITNESS: %m = [1, 2, 3, 4, 5]: undefined behaviour: data race between iteration (0) and iteration (1)
// CONFIRMED: Definition: iterations 0 and 1 both write element 1, and `affine.parallel` gives them no order
// FOUND: check of a hand-made program
// TEST: check %s --opt mlir-opt-22 -- --affine-parallelize
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-parallelize
func.func @f(%m: memref<5xi32>) {
  affine.for %i = 0 to 4 {
    %v = affine.vector_load %m[%i] : memref<5xi32>, vector<2xi32>
    %w = arith.addi %v, %v : vector<2xi32>
    affine.vector_store %w, %m[%i] : memref<5xi32>, vector<2xi32>
  }
  return
}
