// A stored value is forwarded past a store through another argument.
// TEST: diff %s alias.after.mlir
// SHOWS: verdict: agree
// TEST: diff %s alias.after.mlir --alias -e forwarded
// EXIT: 1
// SHOWS: %b = the buffer of argument 0
// SHOWS: expected 2, got 1
// SHOWS: --arg '%arg0'
// TEST: diff %s alias.after.mlir -e forwarded --arg [0,0] --arg %arg0
// EXIT: 1
// SHOWS: expected 2, got 1
// TEST: diff %s alias.after.mlir --alias -e promised
// SHOWS: verdict: agree
// TEST: run %s -e forwarded --arg [0,0] --arg %arg0
// SHOWS: 2
// TEST: run %s -e forwarded --arg %arg1 --arg [0,0]
// EXIT: 2
// SHOWS: `%arg1` is no earlier buffer of that type
// TEST: check %s --alias --opt mlir-opt-22 -- --convert-to-llvm
// SHOWS: verdict: agree
func.func @forwarded(%a: memref<?xi32, strided<[?]>>, %b: memref<?xi32, strided<[?]>>) -> i32 {
  %i = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  memref.store %one, %a[%i] : memref<?xi32, strided<[?]>>
  memref.store %two, %b[%i] : memref<?xi32, strided<[?]>>
  %r = memref.load %a[%i] : memref<?xi32, strided<[?]>>
  return %r : i32
}

func.func @promised(%a: memref<i32> {llvm.noalias}, %b: memref<i32>) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  memref.store %one, %a[] : memref<i32>
  memref.store %two, %b[] : memref<i32>
  %r = memref.load %a[] : memref<i32>
  return %r : i32
}
