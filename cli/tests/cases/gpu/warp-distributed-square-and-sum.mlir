// Lane 0 squares 64 values and sums them; distribution spreads the work over the warp.
// TEST: check %s --opt mlir-opt-22 --inputs 20 -- --pass-pipeline='builtin.module(func.func(test-vector-warp-distribute{hoist-uniform distribute-transfer-write propagate-distribution},canonicalize,test-vector-warp-distribute{rewrite-warp-ops-to-scf-if},canonicalize),lower-affine)'
// SHOWS: verdict: agree
func.func @square_sum(%in: memref<64xi32>, %out: memref<64xi32>, %total: memref<1xi32>) {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    gpu.warp_execute_on_lane_0(%tx)[32] {
      %c0 = arith.constant 0 : index
      %pad = arith.constant 0 : i32
      %v = vector.transfer_read %in[%c0], %pad {in_bounds = [true]} : memref<64xi32>, vector<64xi32>
      %sq = arith.muli %v, %v : vector<64xi32>
      %sum = vector.reduction <add>, %sq : vector<64xi32> into i32
      %one = vector.broadcast %sum : i32 to vector<1xi32>
      vector.transfer_write %one, %total[%c0] {in_bounds = [true]} : vector<1xi32>, memref<1xi32>
      vector.transfer_write %sq, %out[%c0] {in_bounds = [true]} : vector<64xi32>, memref<64xi32>
    }
    gpu.terminator
  }
  return
}
