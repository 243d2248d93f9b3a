// SIZES: 200000 2000000
// PEER: jit
func.func @main() -> i32 {
  %rate = arith.constant 3.7 : f16
  %one = arith.constant 1.0 : f16
  %start = arith.constant 0.3 : f16
  %x = affine.for %i = 0 to $N iter_args(%x = %start) -> f16 {
    %rest = arith.subf %one, %x : f16
    %product = arith.mulf %x, %rest : f16
    %next = arith.mulf %product, %rate : f16
    affine.yield %next : f16
  }
  %bits = arith.bitcast %x : f16 to i16
  %r = arith.extui %bits : i16 to i32
  return %r : i32
}
