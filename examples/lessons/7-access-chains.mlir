// Lesson 7: SPIR-V access chains.
//
// SPIR-V has no pointer arithmetic. An access chain walks into a variable by one index for each level of its type: a
// member of a struct, then an element of an array. The trace shows each pointer as its variable and that path.
// TEST: run %s --arg 2 --trace
// SHOWS: = buffer#1[1] at byte 4
// SHOWS: = buffer#1[1][2] at byte 12
// SHOWS: = 42

!numbers = !spirv.array<4 x i32>
!record = !spirv.struct<(f32, !numbers)>

spirv.module Logical GLSL450 {
  spirv.func @store_and_load(%index: i32) -> i32 "None" {
    %record = spirv.Variable : !spirv.ptr<!record, Function>
    %second = spirv.Constant 1 : i32
    %answer = spirv.Constant 42 : i32
    %numbers = spirv.AccessChain %record[%second] : !spirv.ptr<!record, Function>, i32 -> !spirv.ptr<!numbers, Function>
    %element = spirv.AccessChain %numbers[%index] : !spirv.ptr<!numbers, Function>, i32 -> !spirv.ptr<i32, Function>
    spirv.Store "Function" %element, %answer : i32
    %same = spirv.AccessChain %record[%second, %index] : !spirv.ptr<!record, Function>, i32, i32 -> !spirv.ptr<i32, Function>
    %value = spirv.Load "Function" %same : i32
    spirv.ReturnValue %value : i32
  }
}

// An index must stay within its own array. -1 would reach the first member's bytes, but the chain gives a
// poison pointer instead, and to store through that is undefined behaviour.
// TEST: run %s --arg -1
// EXIT: 1
// SHOWS: undefined behaviour: the address is poison
// SHOWS: spirv.AccessChain %numbers[%index]
