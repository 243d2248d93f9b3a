// Custom syntax cannot spell these, so they stay in generic form.
// TEST: opt %s
// SHOWS: "vector.transfer_read"(
// SHOWS: "gpu.wait"(
// SHOWS: "spirv.module"(
// SHOWS: "llvm.mlir.global"(
func.func @f(%m: memref<i8>, %pad: i8) {
  %0 = "vector.transfer_read"(%m, %pad) <{in_bounds = [], operandSegmentSizes = array<i32: 1, 0, 1, 0>, permutation_map = affine_map<() -> ()>}> : (memref<i8>, i8) -> memref<2xi8>
  %1 = "gpu.wait"() : () -> i4
  return
}
"spirv.module"() <{addressing_model = #spirv.addressing_model<42>, memory_model = #spirv.memory_model<GLSL450>}> ({
^bb0:
}) : () -> ()
"llvm.mlir.global"() <{linkage = #llvm.linkage<internal>, sym_name = "g", addr_space = 0 : i32}> ({}) : () -> ()
