// PASS: test-vector-warp-distribute
// CAUSE: when a vector is dealt out along two dimensions, the rewrite to `scf.if` uses the whole lane id as the index in each.
// WITNESS: lane 4 gives element [1, 0] before, and reads [4, 4] of an 8x4 buffer after
// CONFIRMED: Definition: the `vector.transfer_read` at [lane, lane] promises `in_bounds` and is not
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-vector-warp-distribute=rewrite-warp-ops-to-scf-if
// EXIT: 1
// SHOWS: verdict: miscompile in --test-vector-warp-distribute
func.func @deal_out(%lane: index, %tile: vector<8x4xi32>) -> vector<1x1xi32> {
  %own = gpu.warp_execute_on_lane_0(%lane)[32] -> (vector<1x1xi32>) {
    %doubled = arith.addi %tile, %tile : vector<8x4xi32>
    gpu.yield %doubled : vector<8x4xi32>
  }
  return %own : vector<1x1xi32>
}
