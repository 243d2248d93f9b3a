// PASS: convert-complex-to-standard
// CAUSE: the expansion of complex.tanh compares with an infinite constant and copies ninf onto that comparison, so the result is always poison.
// WITNESS: 0 + 0i gives 0 before and poison after
// CONFIRMED: Definition: under ninf, an infinite operand makes the result poison
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-complex-to-standard
// EXIT: 1
// SHOWS: poison
// SHOWS: verdict: miscompile in --convert-complex-to-standard
func.func @finite_tanh(%z: complex<f32>) -> complex<f32> {
  %r = complex.tanh %z fastmath<ninf> : complex<f32>
  return %r : complex<f32>
}
