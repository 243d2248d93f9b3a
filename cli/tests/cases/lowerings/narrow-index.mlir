// With 32 bits of index this loop is empty. That comes of the width, and is no fault of the pass.
// TEST: check %s --opt builtin -- --convert-scf-to-spirv
// SHOWS: that depend on the width of index
func.func @past_int_max(%a: i32) -> i32 {
  %from = arith.constant 2147483647 : index
  %to = arith.constant 2147483648 : index
  %step = arith.constant 1 : index
  %r = scf.for %i = %from to %to step %step iter_args(%x = %a) -> i32 {
    %y = arith.constant -123456789 : i32
    scf.yield %y : i32
  }
  return %r : i32
}
