// PASS: arith-expand
// CAUSE: The expansion to f4E2M1FN loses the sign of zero.
// WITNESS: %x = -0.0: result 0: expected -0.0, got 0.0
// CONFIRMED: Definition: f4E2M1FN has a -0.0, which is the exact result
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --arith-expand=include-f4e2m1
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-expand
func.func @f(%x: f32) -> f4E2M1FN {
  %r = arith.truncf %x : f32 to f4E2M1FN
  return %r : f4E2M1FN
}
