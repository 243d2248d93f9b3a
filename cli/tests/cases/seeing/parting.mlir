// Two files share no locations. The harmless rewrite of the product is passed over, and so is what follows the fault.
// TEST: diff %s parting-after.mlir -e f --arg -41
// EXIT: 1
// SHOWS: before: line 12: arith.muli(-41, 2) = -82
// SHOWS: line 13: arith.divsi(-82, 8) = -10
// SHOWS: after: line 6: arith.addi(-41, -41) = -82
// SHOWS: line 7: arith.shrsi(-82, 3) = -11
// SHOWS: change:
func.func @f(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %eight = arith.constant 8 : i32
  %twice = arith.muli %x, %two : i32
  %part = arith.divsi %twice, %eight : i32
  %sum = arith.addi %part, %x : i32
  %square = arith.muli %sum, %sum : i32
  return %square : i32
}
