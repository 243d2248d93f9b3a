// PASS: convert-complex-to-standard
// CAUSE: the expansion of complex.log1p replaces a NaN from 0 / 0 by the smaller part's magnitude, which is 0 where the logarithm is -inf.
// WITNESS: -1 + 0i gives a real part of -inf before and 0 after
// CONFIRMED: Definition: log1p(-1) is log(0)
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -e real_log1p --arg -1.0 -- --convert-complex-to-standard
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-complex-to-standard
func.func @real_log1p(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %z = complex.create %x, %zero : complex<f32>
  %log = complex.log1p %z : complex<f32>
  %re = complex.re %log : complex<f32>
  return %re : f32
}
