// TEST: run %s --opt mlir-opt-22
// JIT:
// TEST: check %s --opt mlir-opt-22 -- --lower-affine --convert-vector-to-scf --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm
// SHOWS: verdict: agree
func.func @twice(%x: index) -> index {
  %r = affine.apply affine_map<(d0) -> (d0 * 2)>(%x)
  return %r : index
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c20 = arith.constant 20 : index
  %pair:2 = scf.for %i = %c0 to %c20 step %c3 iter_args(%a = %c0, %b = %c1) -> (index, index) {
    %sum = arith.addi %a, %b : index
    scf.yield %sum, %a : index, index
  }
  vector.print %pair#0 : index
  vector.print %pair#1 : index
  %f = func.constant @twice : (index) -> index
  %past = scf.while (%x = %c1) : (index) -> index {
    %more = arith.cmpi ult, %x, %c20 : index
    scf.condition(%more) %x : index
  } do {
  ^bb0(%y: index):
    %next = func.call_indirect %f(%y) : (index) -> index
    scf.yield %next : index
  }
  vector.print %past : index
  %total = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c20) step (%c1, %c3) init (%c1) -> index {
    %term = arith.muli %i, %j : index
    scf.reduce(%term : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  vector.print %total : index
  affine.for %i = -5 to 6 step 5 {
    %least = affine.min affine_map<(d0) -> (d0 floordiv 3 + 9, d0 ceildiv 4 + 8, d0 mod 4 + 7)>(%i)
    affine.if affine_set<(d0) : (d0 >= 0)>(%i) {
      vector.print str "not negative\n"
    }
    scf.index_switch %least
    case 7 {
      vector.print str "seven\n"
      scf.yield
    }
    default {
      vector.print %least : index
    }
  }
  %digits:3 = affine.delinearize_index %past into (3, 5) : index, index, index
  %joined = affine.linearize_index [%digits#2, %digits#0] by (7) : index
  vector.print %joined : index
  return
}
