// SIZES: 2000 20000
// PEER: interpreter
func.func @main() -> i32 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c3 = arith.constant 3 : i64
  %n = arith.constant $N : i64
  %total = scf.for %start = %c1 to %n step %c1 iter_args(%sum = %c0) -> i64 : i64 {
    %r:2 = scf.while (%x = %start, %steps = %sum) : (i64, i64) -> (i64, i64) {
      %more = arith.cmpi ne, %x, %c1 : i64
      scf.condition(%more) %x, %steps : i64, i64
    } do {
    ^bb0(%x: i64, %steps: i64):
      %low = arith.remui %x, %c2 : i64
      %even = arith.cmpi eq, %low, %c0 : i64
      %next = scf.if %even -> i64 {
        %half = arith.divui %x, %c2 : i64
        scf.yield %half : i64
      } else {
        %triple = arith.muli %x, %c3 : i64
        %up = arith.addi %triple, %c1 : i64
        scf.yield %up : i64
      }
      %more = arith.addi %steps, %c1 : i64
      scf.yield %next, %more : i64, i64
    }
    scf.yield %r#1 : i64
  }
  %r = arith.trunci %total : i64 to i32
  return %r : i32
}
