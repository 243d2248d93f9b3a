// The meaning of `dsp.average`, once for each value of its attribute `round`.
func.func @average_down(%a: i8, %b: i8) -> i8 attributes {referee.defines = "dsp.average", op.round = "down"} {
  %zero = arith.constant 0 : i9
  %r = call @half_sum(%a, %b, %zero) : (i8, i8, i9) -> i8
  return %r : i8
}
func.func @average_up(%a: i8, %b: i8) -> i8 attributes {referee.defines = "dsp.average", op.round = "up"} {
  %one = arith.constant 1 : i9
  %r = call @half_sum(%a, %b, %one) : (i8, i8, i9) -> i8
  return %r : i8
}
func.func private @half_sum(%a: i8, %b: i8, %bias: i9) -> i8 {
  %one = arith.constant 1 : i9
  %x = arith.extui %a : i8 to i9
  %y = arith.extui %b : i8 to i9
  %sum = arith.addi %x, %y : i9
  %biased = arith.addi %sum, %bias : i9
  %half = arith.shrui %biased, %one : i9
  %r = arith.trunci %half : i9 to i8
  return %r : i8
}
