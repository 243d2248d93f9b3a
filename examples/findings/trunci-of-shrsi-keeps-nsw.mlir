// PASS: canonicalize
// CAUSE: `shrsi` under a truncation becomes `shrui`, but the truncation keeps `nsw`.
// WITNESS: %a = -1: result 0: expected -1, got poison
// CONFIRMED: Definition: with `nsw`, a truncation whose dropped bits differ from the sign is poison
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @f(%a: i16) -> i8 {
  %c = arith.constant 8 : i16
  %s = arith.shrsi %a, %c : i16
  %r = arith.trunci %s overflow<nsw> : i16 to i8
  return %r : i8
}
