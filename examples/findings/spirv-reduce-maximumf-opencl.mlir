// PASS: convert-vector-to-spirv
// CAUSE: a maximumf reduction becomes CL.fmax, which drops a NaN.
// WITNESS: v = [0.0, NaN] gives NaN before and 0.0 after
// CONFIRMED: Definition: maximumf gives NaN if any lane is NaN, and CL.fmax gives the other operand
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-vector-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-vector-to-spirv
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func @largest(%v: vector<2xf32>) -> f32 {
    %0 = vector.reduction <maximumf>, %v : vector<2xf32> into f32
    return %0 : f32
  }
}
