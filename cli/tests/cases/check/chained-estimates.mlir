// Each step of these lowerings is within its latitude, so no chain of them is a miscompile.
// TEST: check %s --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree

// The first result is rounded again on the way, by an amount that depends on its last bit.
// TEST: check %s -e there_and_back --arg 'dense<(1.0, -10.0)> : tensor<complex<f32>>' --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @there_and_back(%z: complex<f32>) -> complex<f32> {
  %i = complex.constant [0.0 : f32, 1.0 : f32] : complex<f32>
  %0 = complex.sign %z : complex<f32>
  %1 = complex.sub %0, %i : complex<f32>
  %2 = complex.sub %1, %0 : complex<f32>
  return %2 : complex<f32>
}

// The sine may come out as exactly zero, where the logarithm has its pole.
// TEST: check %s -e into_a_pole --arg 'dense<(0.0, 4.0e-25)> : tensor<complex<f64>>' --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @into_a_pole(%z: complex<f64>) -> complex<f64> {
  %0 = complex.sin %z : complex<f64>
  %1 = complex.log %0 : complex<f64>
  return %1 : complex<f64>
}

// A rounding error in the power is many turns.
// TEST: check %s -e many_turns --arg 'dense<(2.0, 0.0)> : tensor<complex<f64>>' --arg 63 --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @many_turns(%z: complex<f64>, %n: i32) -> complex<f64> {
  %0 = complex.powi %z, %n : complex<f64>, i32
  %1 = complex.tan %0 : complex<f64>
  return %1 : complex<f64>
}

// The error of the second sine is far more than the last bits of so small a number.
// TEST: check %s -e fixed_point --arg 'dense<(-0.0005, -1.0e-6)> : tensor<complex<f32>>' --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @fixed_point(%z: complex<f32>) -> i1 {
  %0 = complex.sin %z : complex<f32>
  %1 = complex.sin %0 : complex<f32>
  %2 = complex.eq %1, %0 : complex<f32>
  return %2 : i1
}

// A power by way of a large logarithm loses as many bits as that has before its point.
// TEST: check %s -e first_power --arg 'dense<(2.0e116, 0.0)> : tensor<complex<f64>>' --arg 1 --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @first_power(%z: complex<f64>, %n: i32) -> i1 {
  %0 = complex.powi %z, %n : complex<f64>, i32
  %1 = complex.eq %z, %0 : complex<f64>
  return %1 : i1
}

// Exact steps lie between the inexact result and the test.
// TEST: check %s -e late_test --arg 'dense<(5.0e15, 1.0)> : tensor<complex<f64>>' --arg 1 --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func @late_test(%z: complex<f64>, %n: i32) -> i1 {
  %0 = complex.powi %z, %n : complex<f64>, i32
  %1 = complex.sub %0, %z : complex<f64>
  %2 = complex.conj %1 : complex<f64>
  %3 = complex.neq %2, %1 : complex<f64>
  return %3 : i1
}
