// SIZES: 50000 500000
// PEER: interpreter
func.func @main() -> i32 {
  %zero = arith.constant 0.0 : f64
  %one = arith.constant 1.0 : f64
  %dt = arith.constant 0.01 : f64
  %none = arith.constant 0 : i32
  %r:5 = affine.for %i = 0 to $N iter_args(%x = %one, %y = %zero, %u = %zero, %v = %one, %above = %none) -> (f64, f64, f64, f64, i32) {
    %xx = arith.mulf %x, %x : f64
    %yy = arith.mulf %y, %y : f64
    %rr = arith.addf %xx, %yy : f64
    %pull = arith.divf %dt, %rr : f64
    %du = arith.mulf %x, %pull : f64
    %dv = arith.mulf %y, %pull : f64
    %u1 = arith.subf %u, %du : f64
    %v1 = arith.subf %v, %dv : f64
    %dx = arith.mulf %u1, %dt : f64
    %dy = arith.mulf %v1, %dt : f64
    %x1 = arith.addf %x, %dx : f64
    %y1 = arith.addf %y, %dy : f64
    %is_above = arith.cmpf ogt, %y1, %zero : f64
    %height = arith.select %is_above, %y1, %zero : f64
    %scaled = arith.divf %height, %dt : f64
    %whole = arith.fptosi %scaled : f64 to i32
    %more = arith.addi %above, %whole : i32
    affine.yield %x1, %y1, %u1, %v1, %more : f64, f64, f64, f64, i32
  }
  return %r#4 : i32
}
