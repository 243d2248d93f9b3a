// The address of a slot whose scope has ended says nothing, though removing an earlier slot changes it.
// TEST: check %s --opt mlir-opt-22 -- --mem2reg
// SHOWS: agree      @f
llvm.func @f(%x: i8, %out: !llvm.ptr) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i32) : i32
  %promoted = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  %kept = llvm.alloca %one x i8 : (i32) -> !llvm.ptr
  llvm.store %x, %promoted : i8, !llvm.ptr
  %same = llvm.load %promoted : !llvm.ptr -> i8
  llvm.store %same, %out : i8, !llvm.ptr
  llvm.return %kept : !llvm.ptr
}
