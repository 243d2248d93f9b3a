// PASS: arith-int-range-narrowing
// CAUSE: An addition is narrowed to a type that holds it only as unsigned, and keeps `nsw`.
// WITNESS: %a = -1, %b = 1: result 0: expected 128, got poison
// CONFIRMED: Definition: 127 + 1 in i8 with `nsw` is poison
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --arith-int-range-narrowing=int-bitwidths-supported=8
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-int-range-narrowing
func.func @f(%a: i7, %b: i7) -> i32 {
  %x = arith.extui %a : i7 to i32
  %y = arith.extui %b : i7 to i32
  %r = arith.addi %x, %y overflow<nsw> : i32
  return %r : i32
}
