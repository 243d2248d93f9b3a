// SIZES: 17 20
// PEER: interpreter
func.func private @move(%disks: i32, %from: i32, %to: i32, %spare: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %is_done = arith.cmpi eq, %disks, %zero : i32
  cf.cond_br %is_done, ^done, ^more
^done:
  return %zero : i32
^more:
  %rest = arith.subi %disks, %one : i32
  %before = call @move(%rest, %from, %spare, %to) : (i32, i32, i32, i32) -> i32
  %after = call @move(%rest, %spare, %to, %from) : (i32, i32, i32, i32) -> i32
  %both = arith.addi %before, %after : i32
  %sum = arith.addi %both, %to : i32
  return %sum : i32
}
func.func @main() -> i32 {
  %n = arith.constant $N : i32
  %a = arith.constant 0 : i32
  %b = arith.constant 1 : i32
  %c = arith.constant 2 : i32
  %r = call @move(%n, %a, %b, %c) : (i32, i32, i32, i32) -> i32
  return %r : i32
}
