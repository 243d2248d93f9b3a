// The values that a `while` passes on share their places with those that it carries.
// TEST: run %s
// JIT: --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts
func.func @main() {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c4 = arith.constant 4 : i32
  %c9 = arith.constant 9 : i32
  %outer:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %c1, %q = %c9) -> (i32, i32) : i32 {
    %r:5 = scf.while (%n = %i, %a = %p, %b = %q) : (i32, i32, i32) -> (i32, i32, i32, i32, i32) {
      %more = arith.cmpi ne, %n, %c0 : i32
      scf.condition(%more) %n, %b, %a, %a, %p : i32, i32, i32, i32, i32
    } do {
    ^bb0(%n: i32, %b: i32, %a: i32, %again: i32, %first: i32):
      %less = arith.subi %n, %c1 : i32
      %quarter = arith.divui %b, %c4 : i32
      %rest = arith.remui %first, %c4 : i32
      %part = arith.addi %quarter, %rest : i32
      %sum = arith.addi %a, %part : i32
      scf.yield %less, %sum, %again : i32, i32, i32
    }
    vector.print %r#1 : i32
    vector.print %r#3 : i32
    scf.yield %r#1, %r#4 : i32, i32
  }
  vector.print %outer#0 : i32
  vector.print %outer#1 : i32
  return
}
