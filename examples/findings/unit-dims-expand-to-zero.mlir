// PASS: linalg-fold-unit-extent-dims
// CAUSE: When a dynamic output dimension is known to be 1 from another operand, the `expand_shape` that restores it is given the size 0.
// WITNESS: a = [[[0, 0]]], out = [[[0, 0]]] gives a 1x1x2 tensor before; after, its one row is expanded to 0x1 rows
// CONFIRMED: Definition: the sizes of a group of `tensor.expand_shape` must multiply to the size that they split
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --linalg-fold-unit-extent-dims
// EXIT: 1
// SHOWS: verdict: miscompile in --linalg-fold-unit-extent-dims
#all = affine_map<(i, j, k) -> (i, j, k)>
func.func @copy(%a: tensor<1x1x2xi32>, %out: tensor<?x1x2xi32>) -> tensor<?x1x2xi32> {
  %r = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%a : tensor<1x1x2xi32>) outs(%out : tensor<?x1x2xi32>) {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  } -> tensor<?x1x2xi32>
  return %r : tensor<?x1x2xi32>
}
