// PASS: sroa
// CAUSE: the slots that an `llvm.alloca` is split into lose its alignment, while loads and stores still claim it.
// WITNESS: any value is stored with alignment 4, into a slot that is aligned to 8 before and to 2 after
// CONFIRMED: Definition: an alloca with no alignment has that of its type, and a store that overstates its alignment is undefined
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --sroa
// EXIT: 1
// SHOWS: verdict: miscompile in --sroa
llvm.func @low_half(%pair: i32) -> i16 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %rows = llvm.alloca %one x !llvm.array<2 x array<2 x i16>> {alignment = 8 : i64} : (i32) -> !llvm.ptr
  llvm.store %pair, %rows {alignment = 4 : i64} : i32, !llvm.ptr
  %low = llvm.load %rows : !llvm.ptr -> i16
  llvm.return %low : i16
}
