// SIZES: 200000 2000000
!table = !spirv.ptr<!spirv.array<16 x i32>, Function>
spirv.func @main() -> i32 "None" {
  %zero = spirv.Constant 0 : i32
  %one = spirv.Constant 1 : i32
  %mask = spirv.Constant 15 : i32
  %n = spirv.Constant $N : i32
  %zeros = spirv.Constant dense<0> : tensor<16xi32> : !spirv.array<16 x i32>
  %table = spirv.Variable init(%zeros) : !table
  spirv.Branch ^again(%zero : i32)
^again(%i: i32):
  %square = spirv.IMul %i, %i : i32
  %at = spirv.BitwiseAnd %square, %mask : i32
  %cell = spirv.AccessChain %table[%at] : !table, i32 -> !spirv.ptr<i32, Function>
  %old = spirv.Load "Function" %cell : i32
  %new = spirv.IAdd %old, %one : i32
  spirv.Store "Function" %cell, %new : i32
  %next = spirv.IAdd %i, %one : i32
  %more = spirv.SLessThan %next, %n : i32
  spirv.BranchConditional %more, ^again(%next : i32), ^done
^done:
  spirv.ReturnValue %new : i32
}
