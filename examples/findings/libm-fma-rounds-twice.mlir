// PASS: convert-math-to-libm
// CAUSE: A bf16 fma is computed by fmaf and rounded again, which breaks a tie that the addend had settled.
// WITNESS: a = 1.5, b = 1.0078125 and c = -1e-30 give 1.5078125 before and 1.515625 after
// CONFIRMED: Definition: math.fma rounds once; the exact sum lies just below the midpoint 1.51171875
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --convert-math-to-libm
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-math-to-libm
func.func @just_below_a_tie(%c: bf16) -> bf16 {
  %a = arith.constant 1.5 : bf16
  %b = arith.constant 1.0078125 : bf16
  %sum = math.fma %a, %b, %c : bf16
  return %sum : bf16
}
