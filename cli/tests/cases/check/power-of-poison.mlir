// A poison base could be zero, so folding it to zero adds no undefined behaviour.
// TEST: check %s -e of_poison --opt mlir-opt-22 -- --canonicalize
// SHOWS: verdict: agree
// TEST: run %s -e of_poison --arg 127 --arg -1
// EXIT: 1
// SHOWS: division by zero
// TEST: run %s -e of_poison --arg 127 --arg 2
// SHOWS: poison
func.func @of_poison(%a: i8, %n: i8) -> i8 {
  %0 = arith.muli %a, %a overflow<nsw> : i8
  %1 = arith.subi %0, %0 : i8
  %2 = math.ipowi %1, %n : i8
  return %2 : i8
}
