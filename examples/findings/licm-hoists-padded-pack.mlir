// PASS: loop-invariant-code-motion
// CAUSE: A pack with a padding value counts as speculatable even if its tile size, which it divides by, is dynamic.
// WITNESS: tile = 0, n = 0 packs nothing before, and packs into tiles of size 0 after
// CONFIRMED: Definition: the outer size of `linalg.pack` is a quotient by the tile size
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --loop-invariant-code-motion
// EXIT: 1
// SHOWS: verdict: miscompile in --loop-invariant-code-motion
func.func @tiles(%t: tensor<4xi32>, %out: tensor<?x?xi32>, %tile: index, %n: index, %pad: i32) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%all = %out) -> tensor<?x?xi32> {
    %packed = linalg.pack %t padding_value(%pad : i32) inner_dims_pos = [0] inner_tiles = [%tile] into %out
      : tensor<4xi32> -> tensor<?x?xi32>
    %sum = arith.addi %all, %packed : tensor<?x?xi32>
    scf.yield %sum : tensor<?x?xi32>
  }
  return %r : tensor<?x?xi32>
}
