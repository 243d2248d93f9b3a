// MLIR 16 converts the float of a rank-0 transfer with an operation whose dialect it has not loaded.
// TEST: check %s --opt mlir-opt-16 -e scalar -- --split-input-file --cse --convert-vector-to-scf
// EXIT: 1
// SHOWS: crash: --convert-vector-to-scf: LLVM ERROR
func.func @scalar(%t: tensor<f32>, %pad: f32) -> vector<1xf32> {
  %v = vector.transfer_read %t[], %pad {permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  return %v : vector<1xf32>
}

// -----

// TEST: check %s --opt mlir-opt-22 -e opaque -- --split-input-file --allow-unregistered-dialect --cse --one-shot-bufferize
// EXIT: 3
// SHOWS: rejected: --one-shot-bufferize
// SHOWS: failures.mlir:17:
func.func @opaque() {
  %t = "own.make"() : () -> tensor<2xf32>
  return
}
