func.func @neighbours() -> (f32, i1) {
  %seven = arith.constant 7.0 : f32
  %power = math.exp %seven : f32
  %same = arith.constant true
  return %power, %same : f32, i1
}
