// The exponential is inexact, but the neighbours that are compared do not depend on it.
// TEST: diff %s strict-neighbours.after.mlir
// EXIT: 1
// SHOWS: result 1: expected false, got true
func.func @neighbours() -> (f32, i1) {
  %seven = arith.constant 7.0 : f32
  %power = math.exp %seven : f32
  %step = arith.constant 0x35000000 : f32
  %next = arith.addf %seven, %step : f32
  %same = arith.cmpf oeq, %seven, %next : f32
  return %power, %same : f32, i1
}
