// SIZES: 200000 2000000
// PEER: jit
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant $N : index
  %one = arith.constant 1 : i32
  %empty = arith.constant dense<0> : tensor<4096xi32>
  %counts = scf.for %i = %c0 to %n step %c1 iter_args(%t = %empty) -> tensor<4096xi32> {
    %at = affine.apply affine_map<(i) -> ((i * 37) mod 4096)>(%i)
    %old = tensor.extract %t[%at] : tensor<4096xi32>
    %new = arith.addi %old, %one : i32
    %next = tensor.insert %new into %t[%at] : tensor<4096xi32>
    scf.yield %next : tensor<4096xi32>
  }
  %r = tensor.extract %counts[%c1] : tensor<4096xi32>
  return %r : i32
}
