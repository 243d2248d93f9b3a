// TEST: check %s --opt builtin -- --convert-spirv-to-llvm
// SHOWS: verdict: agree (builtin)
!matrix = !spirv.matrix<2 x vector<3xf32>>
!record = !spirv.struct<(i8, !spirv.array<2 x si32>, vector<2xf32>)>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @last : !spirv.ptr<i32, Private>
  spirv.func @fields(%base: vector<2xi8>, %new: vector<2xi8>, %offset: i32, %count: i8) -> vector<2xi8> "None" {
    %i = spirv.BitFieldInsert %base, %new, %offset, %count : vector<2xi8>, i32, i8
    %s = spirv.BitFieldSExtract %base, %offset, %count : vector<2xi8>, i32, i8
    %u = spirv.BitFieldUExtract %new, %offset, %count : vector<2xi8>, i32, i8
    %x = spirv.BitwiseXor %i, %s : vector<2xi8>
    %r = spirv.IAdd %x, %u : vector<2xi8>
    spirv.ReturnValue %r : vector<2xi8>
  }
  spirv.func @shifts(%x: si32, %n: ui8) -> si32 "Inline" {
    %a = spirv.ShiftRightArithmetic %x, %n : si32, ui8
    %m = spirv.Constant -3 : si32
    %b = spirv.IMul %a, %m : si32
    %r = spirv.Not %b : si32
    spirv.ReturnValue %r : si32
  }
  spirv.func @column(%v: vector<3xf32>, %i: i32) -> vector<2xf32> "None" {
    %m = spirv.CompositeConstruct %v, %v : (vector<3xf32>, vector<3xf32>) -> !matrix
    %t = spirv.CompositeExtract %m[1 : i32, 2 : i32] : !matrix
    %h = spirv.GL.Tanh %t : f32
    %n = spirv.CompositeInsert %h, %m[0 : i32, 1 : i32] : f32 into !matrix
    %p = spirv.Variable : !spirv.ptr<!matrix, Function>
    spirv.Store "Function" %p, %n : !matrix
    %q = spirv.AccessChain %p[%i] : !spirv.ptr<!matrix, Function>, i32 -> !spirv.ptr<vector<3xf32>, Function>
    %c = spirv.Load "Function" %q : vector<3xf32>
    %r = spirv.VectorShuffle [4 : i32, 0 : i32] %v, %c : vector<3xf32>, vector<3xf32> -> vector<2xf32>
    spirv.ReturnValue %r : vector<2xf32>
  }
  spirv.func @members(%i: i32) -> si32 "None" {
    %one = spirv.Constant 1 : i32
    %pair = spirv.Constant [7 : si32, -9 : si32] : !spirv.array<2 x si32>
    %p = spirv.Variable : !spirv.ptr<!record, Function>
    %q = spirv.AccessChain %p[%one] : !spirv.ptr<!record, Function>, i32 -> !spirv.ptr<!spirv.array<2 x si32>, Function>
    spirv.Store "Function" %q, %pair : !spirv.array<2 x si32>
    %e = spirv.AccessChain %p[%one, %i] : !spirv.ptr<!record, Function>, i32, i32 -> !spirv.ptr<si32, Function>
    %r = spirv.Load "Function" %e ["Volatile"] : si32
    %two = spirv.Constant 2 : ui8
    %s = spirv.FunctionCall @shifts(%r, %two) : (si32, ui8) -> si32
    spirv.ReturnValue %s : si32
  }
  spirv.func @early_exit(%x: si32, %y: f32) -> si32 "None" {
    %step = spirv.Constant 1000000000 : si32
    %zero = spirv.Constant 0 : si32
    %r = spirv.mlir.loop -> si32 {
      spirv.Branch ^header(%x : si32)
    ^header(%v: si32):
      %more = spirv.SGreaterThan %v, %zero : si32
      spirv.BranchConditional %more, ^body, ^merge
    ^body:
      %nan = spirv.FUnordNotEqual %y, %y : f32
      spirv.mlir.selection {
        spirv.BranchConditional %nan, ^leave, ^stay
      ^leave:
        spirv.ReturnValue %v : si32
      ^stay:
        spirv.mlir.merge
      }
      %next = spirv.ISub %v, %step : si32
      spirv.Branch ^header(%next : si32)
    ^merge:
      spirv.mlir.merge %v : si32
    }
    spirv.ReturnValue %r : si32
  }
  spirv.func @table(%i: i32) -> si32 "None" {
    %t = spirv.Constant dense<[[1, -2], [3, 4]]> : tensor<2x2xsi32> : !spirv.array<2 x !spirv.array<2 x si32>>
    spirv.Switch %i : i32, [default: ^second, 1: ^first]
  ^first:
    %a = spirv.CompositeExtract %t[0 : i32, 1 : i32] : !spirv.array<2 x !spirv.array<2 x si32>>
    spirv.ReturnValue %a : si32
  ^second:
    %b = spirv.CompositeExtract %t[1 : i32, 0 : i32] : !spirv.array<2 x !spirv.array<2 x si32>>
    spirv.ReturnValue %b : si32
  }
  spirv.func @scan(%x: i32) -> i32 "None" {
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <WorkgroupMemory>
    %r = spirv.GroupIAdd <Workgroup> <ExclusiveScan> %x : i32
    spirv.ReturnValue %r : i32
  }
  spirv.func @through_a_global(%x: i32) -> i32 "None" {
    %p = spirv.mlir.addressof @last : !spirv.ptr<i32, Private>
    spirv.Store "Private" %p, %x : i32
    %r = spirv.Load "Private" %p : i32
    spirv.ReturnValue %r : i32
  }
}
