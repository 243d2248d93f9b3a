// Parallel calls only read the buffer that they share, also once they have been put in order.
// TEST: check %s --opt mlir-opt-22 -- --convert-scf-to-cf
// SHOWS: verdict: agree
func.func private @visit(memref<4xi8>, index)

func.func @all(%m: memref<4xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {
    func.call @visit(%m, %i) : (memref<4xi8>, index) -> ()
  }
  func.call @visit(%m, %c4) : (memref<4xi8>, index) -> ()
  return
}
