// PASS: convert-arith-to-spirv
// CAUSE: an index becomes a boolean by comparing it with zero, where its lowest bit is wanted.
// WITNESS: i = 2 gives false before and true after
// CONFIRMED: Definition: index_cast to a narrower integer truncates
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --convert-arith-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-arith-to-spirv
func.func @is_odd(%i: index) -> i1 {
  %0 = arith.index_cast %i : index to i1
  return %0 : i1
}
