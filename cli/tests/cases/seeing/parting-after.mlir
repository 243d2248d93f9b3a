// The other side of parting.mlir.

func.func @f(%x: i32) -> i32 {
  %three = arith.constant 3 : i32

  %twice = arith.addi %x, %x : i32
  %part = arith.shrsi %twice, %three : i32
  %sum = arith.addi %part, %x : i32
  %square = arith.muli %sum, %sum : i32
  return %square : i32
}
