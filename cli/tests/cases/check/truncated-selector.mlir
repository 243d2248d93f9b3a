// The fault shows only on a value whose low half equals a case.
// TEST: check %s --opt mlir-opt-22 -- --convert-scf-to-cf
// EXIT: 1
// SHOWS: expected false, got true
func.func @is_nine(%x: index) -> i1 {
  %r = scf.index_switch %x -> i1
  case 9 {
    %yes = arith.constant true
    scf.yield %yes : i1
  }
  default {
    %no = arith.constant false
    scf.yield %no : i1
  }
  return %r : i1
}
