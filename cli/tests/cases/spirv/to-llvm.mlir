// Pointers as parameters, a bound global that gets another name, and a group operation that becomes a call.
// TEST: check %s --opt mlir-opt-22 -- --convert-spirv-to-llvm
// SHOWS: verdict: agree
!record = !spirv.ptr<!spirv.struct<(f32, !spirv.array<3 x i32>)>, Function>
!counts = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
spirv.module @shader Logical GLSL450 {
  spirv.GlobalVariable @counts bind(0, 2) : !counts
  spirv.func @tally(%record: !record, %i: i32) "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %from = spirv.AccessChain %record[%one, %i] : !record, i32, i32 -> !spirv.ptr<i32, Function>
    %counts = spirv.mlir.addressof @counts : !counts
    %to = spirv.AccessChain %counts[%zero, %i] : !counts, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    %more = spirv.Load "Function" %from : i32
    %old = spirv.Load "StorageBuffer" %to : i32
    %new = spirv.IAdd %old, %more : i32
    spirv.Store "StorageBuffer" %to, %new : i32
    spirv.Return
  }
  spirv.func @running_total(%x: f32) -> f32 "None" {
    %0 = spirv.GroupNonUniformFAdd <Subgroup> <InclusiveScan> %x : f32 -> f32
    spirv.ReturnValue %0 : f32
  }
}
