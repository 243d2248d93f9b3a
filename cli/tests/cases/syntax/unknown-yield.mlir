// An unknown op is no terminator, whatever its name, so the region still gets its own.
// TEST: opt %s --mlir-print-op-generic
// SHOWS: "toy.yield"
// SHOWS: "scf.yield"
func.func @f(%c: i1) {
  scf.if %c {
    "toy.yield"() : () -> ()
  }
  return
}
