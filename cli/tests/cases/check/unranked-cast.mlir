// The lowering fills in the new descriptor after it has cast it back to a memref.
// TEST: check %s --opt mlir-opt-21 -- --finalize-memref-to-llvm
// SHOWS: verdict: agree
func.func @to_shared(%m: memref<*xi16>) -> memref<*xi16, 3> {
  %moved = memref.memory_space_cast %m : memref<*xi16> to memref<*xi16, 3>
  return %moved : memref<*xi16, 3>
}
