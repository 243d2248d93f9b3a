// PASS: spirv-canonicalize-gl
// CAUSE: two selects become a clamp without knowing that the lower bound is not above the upper.
// WITNESS: x = 0, low = 0, high = -1 gives -1 before and an undefined result after
// CONFIRMED: Definition: GL.SClamp's result is undefined if its bounds are crossed
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --spirv-canonicalize-gl
// EXIT: 1
// SHOWS: verdict: miscompile in --spirv-canonicalize-gl
func.func @limit(%x: i32, %low: i32, %high: i32) -> i32 {
  %is_above = spirv.SLessThan %low, %x : i32
  %raised = spirv.Select %is_above, %x, %low : i1, i32
  %is_below = spirv.SLessThan %raised, %high : i32
  %limited = spirv.Select %is_below, %raised, %high : i1, i32
  return %limited : i32
}
