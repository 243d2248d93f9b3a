// SIZES: 100000 1000000
// PEER: interpreter
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = arith.constant $N : index
  %no = arith.constant 0 : i8
  %yes = arith.constant 1 : i8
  %none = arith.constant 0 : i32
  %is_prime = memref.alloc(%n) : memref<?xi8>
  scf.for %i = %c1 to %n step %c1 {
    memref.store %yes, %is_prime[%i] : memref<?xi8>
  }
  %count = scf.for %i = %c2 to %n step %c1 iter_args(%sum = %none) -> i32 {
    %flag = memref.load %is_prime[%i] : memref<?xi8>
    %is_new = arith.cmpi ne, %flag, %no : i8
    scf.if %is_new {
      %square = arith.muli %i, %i : index
      scf.for %j = %square to %n step %i {
        memref.store %no, %is_prime[%j] : memref<?xi8>
      }
    }
    %wide = arith.extui %flag : i8 to i32
    %next = arith.addi %sum, %wide : i32
    scf.yield %next : i32
  }
  return %count : i32
}
