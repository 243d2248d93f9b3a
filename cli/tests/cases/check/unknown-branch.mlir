// A branch of an unknown dialect goes to any of its successors.
// TEST: check %s --opt mlir-opt-22 -- --allow-unregistered-dialect --canonicalize
// SHOWS: verdict: agree
func.func @either(%x: i8) -> i8 {
  %zero = arith.constant 0 : i8
  "mine.choose"(%x)[^same, ^none] : (i8) -> ()
^same:
  %sum = arith.addi %x, %zero : i8
  return %sum : i8
^none:
  return %zero : i8
}
