// TEST: check %s --opt mlir-opt-22 -- --pass-pipeline=builtin.module(spirv.module(spirv-unify-aliased-resource))
// SHOWS: verdict: agree
!scalars = !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
!vectors = !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xf32>, stride=16> [0])>, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @scalars bind(0, 1) {aliased} : !scalars
  spirv.GlobalVariable @vectors bind(0, 1) {aliased} : !vectors
  spirv.func @write_then_read(%i: i32, %x: f32) -> vector<4xf32> "None" {
    %zero = spirv.Constant 0 : i32
    %scalars = spirv.mlir.addressof @scalars : !scalars
    %vectors = spirv.mlir.addressof @vectors : !vectors
    %to = spirv.AccessChain %scalars[%zero, %i] : !scalars, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %from = spirv.AccessChain %vectors[%zero, %zero] : !vectors, i32, i32 -> !spirv.ptr<vector<4xf32>, StorageBuffer>
    spirv.Store "StorageBuffer" %to, %x : f32
    %0 = spirv.Load "StorageBuffer" %from : vector<4xf32>
    spirv.ReturnValue %0 : vector<4xf32>
  }
}
