// PASS: arith-emulate-wide-int
// CAUSE: a cast to `index` keeps only the low half, although `index` stays 64 bits wide.
// WITNESS: x = 2^32 gives 2^32 before and 0 after
// CONFIRMED: Definition: `arith.index_cast` from i64 to a 64-bit `index` keeps every bit
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --arith-emulate-wide-int=widest-int-supported=32
// EXIT: 1
// SHOWS: verdict: miscompile in --arith-emulate-wide-int
func.func @to_index(%x: i64) -> index {
  %0 = arith.index_cast %x : i64 to index
  return %0 : index
}
