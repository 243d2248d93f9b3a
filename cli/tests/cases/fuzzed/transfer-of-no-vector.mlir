// Custom syntax cannot spell this, so it stays in generic form.
// TEST: opt %s
// SHOWS: "vector.transfer_read"(
func.func @f(%m: memref<i8>, %pad: i8) {
  %0 = "vector.transfer_read"(%m, %pad) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 0, 1, 0>, permutation_map = affine_map<() -> ()>}> : (memref<i8>, i8) -> memref<2xi8>
  return
}
