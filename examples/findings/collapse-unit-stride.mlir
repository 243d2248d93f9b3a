// PASS: expand-strided-metadata
// CAUSE: A collapsed dimension takes the stride of its innermost part, even where that has a dynamic size of 1.
// WITNESS: %m = 0: result 0: expected 0, got 993737531
// CONFIRMED: Definition: element 1 of the collapsed view is `%m[1, 0]`, at offset 4, and the output reads offset 1
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#61158
// TEST: check %s --opt mlir-opt-22 -- --expand-strided-metadata
// EXIT: 1
// SHOWS: verdict: miscompile in --expand-strided-metadata
func.func @f(%m: memref<2x?xi32, strided<[4, 1]>>) -> i32 {
  %c1 = arith.constant 1 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x?xi32, strided<[4, 1]>> into memref<?xi32, strided<[?]>>
  %r = memref.load %flat[%c1] : memref<?xi32, strided<[?]>>
  return %r : i32
}
