// PASS: arith-int-range-narrowing
// CAUSE: A signed comparison of values in 0..255 is narrowed to i8 with the same predicate.
// WITNESS: %a = -1, %b = 0: result 0: expected false, got true
// CONFIRMED: JIT: 0 before the pass and 1 after
// FOUND: check of a hand-made program
// TEST: check %s --opt mlir-opt-22 -- --arith-int-range-narrowing=int-bitwidths-supported=8
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-int-range-narrowing
func.func @f(%a: i8, %b: i8) -> i1 {
  %x = arith.extui %a : i8 to i32
  %y = arith.extui %b : i8 to i32
  %r = arith.cmpi slt, %x, %y : i32
  return %r : i1
}
