// PASS: canonicalize
// CAUSE: Adding +0.0 is folded away, although -0.0 + 0.0 is +0.0.
// WITNESS: %re = -0.0, %im = 0.0: result 0: expected 0.0, got -0.0
// CONFIRMED: Definition: the parts are added as IEEE floats, and the operation has no `nsz` flag
// FOUND: check of a program written to probe the pass
// UPSTREAM: llvm/llvm-project#212751
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @f(%re: f32, %im: f32) -> (f32, f32) {
  %z = complex.create %re, %im : complex<f32>
  %zero = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.add %z, %zero : complex<f32>
  %a = complex.re %r : complex<f32>
  %b = complex.im %r : complex<f32>
  return %a, %b : f32, f32
}
