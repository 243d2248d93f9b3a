// Elements of two halves, of which no whole number fits in one scalar of the carrier.
// TEST: diff %s complex-halves.after.mlir
// SHOWS: verdict: agree
func.func @f(%wide: memref<3xi16>) {
  return
}
