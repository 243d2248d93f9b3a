// Lesson 8: catching, reducing and reporting a real bug. This lesson needs `mlir-opt-22` on the PATH.
//
// Catch it. `check` runs the function before and after each pass, on inputs that it chooses. The report names the
// pass, gives an input that shows the bug, and shows where the two runs part.
// TEST: check %s --opt mlir-opt-22 -- --cse --canonicalize --symbol-dce
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @bucket
// SHOWS: before: line 16: arith.index_castui(-1) = 255
// SHOWS: after: line 14: arith.xori(-1, 0) = -1
// SHOWS: replay:

func.func @bucket(%address: index, %seed: index) -> index {
  %c3 = arith.constant 3 : index
  %mixed = arith.xori %address, %seed : index
  %byte = arith.index_castui %mixed : index to i8
  %low = arith.index_castui %byte : i8 to index
  %scaled = arith.muli %low, %c3 : index
  %bucket = arith.addi %scaled, %seed : index
  return %bucket : index
}

// Reduce it. This drops every operation and pass that the bug does not need:
//
//   mlir-referee reduce 8-a-real-bug.mlir -o small.mlir --opt mlir-opt-22 -- --cse --canonicalize --symbol-dce
//
// What is left is the two casts: going to i8 and back loses the high bits, but the pass removes both.
// TEST: check ../low-byte.mlir --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: expected 255, got -1
//
// Report it. A maintainer needs the small file, the flag, the release, and the input with both results. The text report
// has them all, and `--html page.html` writes it as a page that you can attach.
