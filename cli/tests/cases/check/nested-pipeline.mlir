// Functions meet nested passes in turn, yet each pass is judged by itself, in each chunk.
// TEST: check %s --opt mlir-opt-16 -- --split-input-file '--pass-pipeline=builtin.module(func.func(cse,canonicalize,sccp),symbol-dce)'
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @wrong
// SHOWS: nested-pipeline.mlir:33:
// SHOWS: agree      @right: 256 inputs compared, 0 set aside; that is every input
// SHOWS: skipped    @dead
// SHOWS: unchanged  @same
// TEST: check %s --opt mlir-opt-22 -- --split-input-file '--pass-pipeline=builtin.module(func.func(cse,canonicalize,sccp),symbol-dce)'
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @wrong
// SHOWS: nested-pipeline.mlir:33:
// SHOWS: agree      @right: 256 inputs compared, 0 set aside; that is every input
// SHOWS: skipped    @dead
// SHOWS: unchanged  @same
func.func @right(%x: i8) -> i8 {
  %a = arith.addi %x, %x : i8
  %b = arith.addi %x, %x : i8
  %r = arith.xori %a, %b : i8
  return %r : i8
}
func.func private @dead() {
  return
}
// -----

func.func @same(%x: i8) -> i8 {
  return %x : i8
}
func.func @wrong(%x: index) -> index {
  %unused = arith.addi %x, %x : index
  %a = arith.index_cast %x : index to i8
  %b = arith.index_cast %a : i8 to index
  return %b : index
}
