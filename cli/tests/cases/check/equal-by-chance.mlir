// Two divisions are each a little inexact, so whether they give back exactly what went in is open.
// TEST: check %s --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @there_and_back(%z: complex<f32>, %w: complex<f32>) -> i1 {
  %there = complex.div %w, %z : complex<f32>
  %back = complex.div %w, %there : complex<f32>
  %differs = complex.neq %z, %back : complex<f32>
  return %differs : i1
}
