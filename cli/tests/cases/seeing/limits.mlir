// TEST: run %s --trace --trace-repeats 2
// SHOWS: with %i = 1
// SHOWS: more steps on lines shown before
// SHOWS: end of scf.for
// SHOWS: = 285
// TEST: run %s --trace-function square --trace-line 10 --trace-repeats 9
// SHOWS: = 64
// SHOWS: ... 1 more steps on lines shown before
func.func @square(%x: index) -> index {
  %r = arith.muli %x, %x : index
  return %r : index
}

func.func @main() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %total = scf.for %i = %c0 to %c10 step %c1 iter_args(%sum = %c0) -> index {
    %square = func.call @square(%i) : (index) -> index
    %more = arith.addi %sum, %square : index
    scf.yield %more : index
  }
  return %total : index
}
