// Lesson 3: from affine to scf to llvm.
//
// At the top, a loop is one operation and an index is a formula.
// TEST: run %s --arg "[1, 2, 3, 4, 5, 6]" --trace
// SHOWS: in affine.for
// SHOWS: = 12

func.func @sum_of_odd_places(%numbers: memref<6xi32>) -> i32 {
  %zero = arith.constant 0 : i32
  %total = affine.for %i = 0 to 3 iter_args(%sum = %zero) -> i32 {
    %number = affine.load %numbers[2 * %i + 1] : memref<6xi32>
    %more = arith.addi %sum, %number : i32
    affine.yield %more : i32
  }
  return %total : i32
}

// `opt` has a few lowerings of its own. This one turns formulas into arithmetic, and the loop into `scf`.
// TEST: opt %s --lower-affine
// SHOWS: scf.for
// SHOWS: arith.muli
// SHOWS: memref.load

// Both levels run, so `check` can compare them. Add `--html page.html` before the `--` to see them side by side.
// TEST: check %s --opt builtin -- --lower-affine
// SHOWS: verdict: agree

// At the bottom, in 3-llvm.mlir, the loop is blocks and branches, and the memref is a pointer. `diff` gives both
// programs the same numbers, each in the form that it takes.
// TEST: diff %s 3-llvm.mlir
// SHOWS: verdict: agree
