func.func @low_byte(%address: index) -> index {
  %byte = arith.index_castui %address : index to i8
  %wide = arith.index_castui %byte : i8 to index
  return %wide : index
}

// MLIR 22 folds the two casts away, although the first one drops bits.
// TEST: check %s --opt mlir-opt-22 -- --cse --canonicalize
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @low_byte
// SHOWS: low-byte.mlir:3:11
// SHOWS: %address = -1 : index
// SHOWS: expected 255, got -1
// SHOWS: +     return %arg0 : index
// SHOWS: replay: mlir-referee check low-byte.mlir
