// PASS: convert-spirv-to-llvm
// CAUSE: a signed bit field is shifted by the width less its count, which is the whole width for a field of no bits.
// WITNESS: offset = 0, count = 0 gives 0 before and poison after
// CONFIRMED: Definition: OpBitFieldSExtract gives 0 when Count is 0, and LLVM's shifts give poison from the width on
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --convert-spirv-to-llvm
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-spirv-to-llvm
spirv.func @field(%bits: i32, %offset: i32, %count: i32) -> i32 "None" {
  %field = spirv.BitFieldSExtract %bits, %offset, %count : i32, i32, i32
  spirv.ReturnValue %field : i32
}
