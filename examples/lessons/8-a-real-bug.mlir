// Lesson 8: catching, reducing and reporting a real bug. This lesson needs `mlir-opt-22` on the PATH.
// On Debian, `scripts/install-mlir` installs it.
//
// Catch it. `check` runs the function before and after each pass, on inputs that it chooses. The report names the
// pass, gives an input that shows the bug, and shows where the two runs part.
// TEST: check %s --opt mlir-opt-22 -- --cse --canonicalize --symbol-dce
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @bucket
// SHOWS: before: line 17: arith.index_castui(-1) = 255
// SHOWS: after: line 15: arith.xori(-1, 0) = -1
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

// Reduce it. This drops every operation and pass that the bug does not need, and prints the rest; `-o small.mlir` would
// save it. What is left is the two casts: going to i8 and back loses the high bits, but the pass removes both.
// TEST: reduce %s -o - --opt mlir-opt-22 -- --cse --canonicalize --symbol-dce
// SHOWS: expected 255, got -1
// SHOWS: arith.index_castui %arg0 : index to i8

// Report it. A maintainer needs the small file, the flag, the release, and the input with both results. `triage` gives
// them for that small program, which is ../low-byte.mlir. Name more releases with `--opt` to see which have the bug.
// `check --html page.html` writes a page that you can attach.
// TEST: triage ../low-byte.mlir --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: finding: miscompile in --canonicalize
// SHOWS: witness: @low_byte(-1)
