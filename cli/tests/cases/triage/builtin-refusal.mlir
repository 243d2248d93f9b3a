// With the built-in passes, reducing needs no MLIR.
// TEST: reduce %s -o - --opt builtin -- --convert-vector-to-scf --lower-affine
// SHOWS: RUN: mlir-opt %s --lower-affine
// SHOWS: FINDING: rejected in --lower-affine (builtin)
// SHOWS: affine.apply
// SHOWS: reduced from 9 operations to 4
func.func @f(%x: index, %m: memref<4xindex>) -> index {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xindex>
  }
  %0 = arith.addi %x, %x : index
  %1 = affine.apply affine_map<(d0) -> (d0 mod -2)>(%0)
  %2 = arith.muli %1, %x : index
  return %2 : index
}
