// PASS: canonicalize
// CAUSE: An addition is folded into the accumulator of a contraction whose kind is not `add`.
// WITNESS: %a = [1, 2], %b = [1, 2], %c = 1: result 0: expected 5, got 4
// CONFIRMED: Definition: max(0, 1, 4) + 1 is 5, and max(1, 1, 4) is 4
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @f(%a: vector<2xi32>, %b: vector<2xi32>, %c: i32) -> i32 {
  %z = arith.constant 0 : i32
  %d = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"], kind = #vector.kind<maxsi>} %a, %b, %z : vector<2xi32>, vector<2xi32> into i32
  %r = arith.addi %d, %c : i32
  return %r : i32
}
