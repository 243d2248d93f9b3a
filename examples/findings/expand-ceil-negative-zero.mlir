// PASS: math-expand-ops
// CAUSE: The expansion of ceil adds +0.0 to the truncated value, which loses the sign of a zero result.
// WITNESS: x = -0.5 gives -0.0 before and 0.0 after
// CONFIRMED: JIT: prints -0 before the pass and 0 after
// FOUND: fuzz
// UPSTREAM: llvm/llvm-project#218111
// TEST: check %s --opt mlir-opt-22 -- --math-expand-ops
// EXIT: 1
// SHOWS: verdict: miscompile in --math-expand-ops
func.func @ceil_of_fraction(%is_negative: i1) -> f32 {
  %half = arith.constant 0.5 : f32
  %minus_half = arith.constant -0.5 : f32
  %x = arith.select %is_negative, %minus_half, %half : f32
  %rounded = math.ceil %x : f32
  return %rounded : f32
}
