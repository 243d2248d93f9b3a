// The folded bound wraps only for an extreme `%start` with a small negative `%count`, and a buffer is among the inputs.
// TEST: check %s --opt mlir-opt-22 -- --scf-for-loop-range-folding
// EXIT: 1
// SHOWS: %start = -92233720368547758
// SHOWS: verdict: miscompile in --scf-for-loop-range-folding
func.func @mark(%flags: memref<?xi8>, %count: index, %start: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %set = arith.constant 1 : i8
  scf.for %i = %zero to %count step %one {
    %at = arith.addi %i, %start : index
    memref.store %set, %flags[%at] : memref<?xi8>
  }
  return
}
