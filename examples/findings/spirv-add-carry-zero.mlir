// PASS: canonicalize
// CAUSE: the fold of a sum with zero puts the operand in the carry and zero in the sum.
// WITNESS: x = 1 gives the sum 1 before and 0 after
// CONFIRMED: Definition: member 0 of IAddCarry's result is the sum and member 1 the carry
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @sum(%x: i32) -> i32 {
  %zero = spirv.Constant 0 : i32
  %both = spirv.IAddCarry %x, %zero : !spirv.struct<(i32, i32)>
  %sum = spirv.CompositeExtract %both[0 : i32] : !spirv.struct<(i32, i32)>
  return %sum : i32
}
