// PASS: test-vector-unrolling-patterns
// CAUSE: the pieces of an unrolled `vector.reduction` are combined with each other, but not with its accumulator.
// WITNESS: lanes = [0, 0, 0, 0], start = 1 gives 1 before and 0 after
// CONFIRMED: Definition: the accumulator of `vector.reduction` takes part in the reduction
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --test-vector-unrolling-patterns
// EXIT: 1
// SHOWS: verdict: miscompile in --test-vector-unrolling-patterns
func.func @total(%lanes: vector<4xi32>, %start: i32) -> i32 {
  %total = vector.reduction <add>, %lanes, %start : vector<4xi32> into i32
  return %total : i32
}
