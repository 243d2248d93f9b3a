// An index beyond the outer bound of a basis still has its digits, but a pass may rely on the bound.
// TEST: run %s -e digits --arg -1
// SHOWS: -1
// SHOWS: 2
// TEST: check %s --opt mlir-opt-22 -- --fold-memref-alias-ops --canonicalize
// SHOWS: @masked
// SHOWS: @round_trip
// SHOWS: verdict: agree
func.func @digits(%i: index) -> (index, index) {
  %d:2 = affine.delinearize_index %i into (2, 3) : index, index
  return %d#0, %d#1 : index, index
}

func.func @masked(%m: memref<2x4xi8>, %at: index, %mask: vector<2xi1>, %else: vector<2xi8>) -> vector<2xi8> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x4xi8> into memref<8xi8>
  %v = vector.maskedload %flat[%at], %mask, %else : memref<8xi8>, vector<2xi1>, vector<2xi8> into vector<2xi8>
  return %v : vector<2xi8>
}

func.func @round_trip(%i: index) -> (index, index) {
  %d:2 = affine.delinearize_index %i into (1, 5) : index, index
  return %d#0, %d#1 : index, index
}
