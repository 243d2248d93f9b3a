// PASS: test-emulate-narrow-int
// CAUSE: The number of bytes for a dynamic buffer of i4 is rounded down, so an odd last element lies outside it.
// WITNESS: n = 1 stores into one element before, and into a buffer of no bytes after
// CONFIRMED: Definition: the output accesses element 0 of a memref whose size is 0
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-emulate-narrow-int=memref-load-bitwidth=8
// EXIT: 1
// SHOWS: verdict: miscompile in --test-emulate-narrow-int
func.func @keep(%n: index, %x: i4) -> i4 {
  %c0 = arith.constant 0 : index
  %m = memref.alloc(%n) : memref<?xi4>
  memref.store %x, %m[%c0] : memref<?xi4>
  %r = memref.load %m[%c0] : memref<?xi4>
  return %r : i4
}
