// Index 3 would land on the struct's next member, which is within the variable.
// TEST: run %s --opt mlir-opt-22 -e member --arg 2
// SHOWS: 30
// TEST: run %s --opt mlir-opt-22 -e member --arg 3
// EXIT: 1
// SHOWS: the address is poison
// SHOWS: the poison was made here
!record = !spirv.struct<(!spirv.array<3 x i32>, i32)>
func.func @member(%i: i32) -> i32 {
  %zero = spirv.Constant 0 : i32
  %array = spirv.Constant [10 : i32, 20 : i32, 30 : i32] : !spirv.array<3 x i32>
  %value = spirv.CompositeConstruct %array, %zero : (!spirv.array<3 x i32>, i32) -> !record
  %record = spirv.Variable : !spirv.ptr<!record, Function>
  spirv.Store "Function" %record, %value : !record
  %p = spirv.AccessChain %record[%zero, %i] : !spirv.ptr<!record, Function>, i32, i32 -> !spirv.ptr<i32, Function>
  %0 = spirv.Load "Function" %p : i32
  return %0 : i32
}

// Element 1 of the second member lies 4 + 8 bytes in.
// TEST: run %s --opt mlir-opt-22 -e decorated --arg [10,11,12,13,14,15]
// SHOWS: 13
!words = !spirv.ptr<!spirv.array<6 x i32, stride=4>, CrossWorkgroup>
!spaced = !spirv.ptr<!spirv.struct<(i8 [0], !spirv.array<2 x i32, stride=8> [4])>, CrossWorkgroup>
func.func @decorated(%buffer: memref<6xi32>) -> i32 {
  %one = spirv.Constant 1 : i32
  %words = builtin.unrealized_conversion_cast %buffer : memref<6xi32> to !words
  %spaced = spirv.Bitcast %words : !words to !spaced
  %p = spirv.AccessChain %spaced[%one, %one] : !spaced, i32, i32 -> !spirv.ptr<i32, CrossWorkgroup>
  %0 = spirv.Load "CrossWorkgroup" %p : i32
  return %0 : i32
}

// TEST: run %s --opt mlir-opt-22 -e atomics --arg 5
// SHOWS: [5, 6, 40, 40]
// TEST: run %s --opt mlir-opt-22 -e atomics --arg 4
// SHOWS: [4, 5, 5, 6]
func.func @atomics(%start: i32) -> vector<4xi32> {
  %six = spirv.Constant 6 : i32
  %forty = spirv.Constant 40 : i32
  %p = spirv.Variable : !spirv.ptr<i32, Function>
  spirv.Store "Function" %p, %start : i32
  %0 = spirv.AtomicIIncrement <Device> <None> %p : !spirv.ptr<i32, Function>
  %1 = spirv.AtomicCompareExchange <Device> <None> <None> %p, %forty, %six : !spirv.ptr<i32, Function>
  %2 = spirv.AtomicSMax <Device> <None> %p, %six : !spirv.ptr<i32, Function>
  %3 = spirv.Load "Function" %p : i32
  %all = spirv.CompositeConstruct %0, %1, %2, %3 : (i32, i32, i32, i32) -> vector<4xi32>
  return %all : vector<4xi32>
}

// TEST: run %s --opt mlir-opt-22 -e choose --arg 7
// SHOWS: 12
// TEST: run %s --opt mlir-opt-22 -e choose --arg 8
// SHOWS: -5
spirv.module Logical GLSL450 {
  spirv.SpecConstant @low = -5 : i32
  spirv.SpecConstant @high = 12 : i32
  spirv.SpecConstantComposite @both (@low, @high) : vector<2xi32>
  spirv.GlobalVariable @table initializer(@both) : !spirv.ptr<vector<2xi32>, Private>
  spirv.func @choose(%key: i32) -> i32 "None" {
    spirv.Switch %key : i32, [
      default: ^other,
      7: ^seven
    ]
  ^seven:
    %p = spirv.mlir.addressof @table : !spirv.ptr<vector<2xi32>, Private>
    %table = spirv.Load "Private" %p : vector<2xi32>
    %high = spirv.CompositeExtract %table[1 : i32] : vector<2xi32>
    spirv.ReturnValue %high : i32
  ^other:
    %low = spirv.mlir.referenceof @low : i32
    spirv.ReturnValue %low : i32
  }
}
