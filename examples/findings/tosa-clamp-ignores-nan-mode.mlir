// PASS: canonicalize
// CAUSE: A clamp from -inf to inf is removed even with nan_mode = IGNORE, under which it turns NaN into its lower bound.
// WITNESS: NaN gives -inf before and NaN after
// CONFIRMED: Definition: with IGNORE, TOSA's maximum of NaN and a number is the number
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @without_nan(%x: tensor<1xf32>) -> tensor<1xf32> {
  %clamped = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE}
    : (tensor<1xf32>) -> tensor<1xf32>
  return %clamped : tensor<1xf32>
}
