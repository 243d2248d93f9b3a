// PASS: test-linalg-decompose-ops
// CAUSE: The operation that remains after the first is peeled off reads its neighbouring output in place of its own.
// WITNESS: a = [1], sums = [0], products = [1] gives the product 1 before and 0 after
// CONFIRMED: JIT: prints 1 before the pass and 0 after
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-linalg-decompose-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --test-linalg-decompose-ops
#each = affine_map<(i) -> (i)>
func.func @both(%a: tensor<1xi32>, %sums: tensor<1xi32>, %products: tensor<1xi32>) -> (tensor<1xi32>, tensor<1xi32>) {
  %r:2 = linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
      ins(%a : tensor<1xi32>) outs(%sums, %products : tensor<1xi32>, tensor<1xi32>) {
  ^bb0(%x: i32, %sum: i32, %product: i32):
    %s = arith.addi %x, %sum : i32
    %p = arith.muli %x, %product : i32
    linalg.yield %s, %p : i32, i32
  } -> (tensor<1xi32>, tensor<1xi32>)
  return %r#0, %r#1 : tensor<1xi32>, tensor<1xi32>
}
