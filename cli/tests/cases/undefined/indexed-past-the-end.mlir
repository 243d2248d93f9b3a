// An address and its access run as one while all is well. The trip that goes wrong must still be told in full.
// TEST: run %s -e past_the_end
// EXIT: 1
// SHOWS: access to 4 bytes at offset 16 of an allocation of 16 bytes
// TEST: run %s -e before_the_start
// EXIT: 1
// SHOWS: the address is poison
// TEST: run %s -e misaligned
// EXIT: 1
// SHOWS: needs an alignment of 4 bytes
llvm.func @fill(%base: !llvm.ptr, %step: i64) {
  %zero = llvm.mlir.constant(0 : i64) : i64
  %seven = llvm.mlir.constant(7 : i32) : i32
  llvm.br ^again(%zero : i64)
^again(%i: i64):
  %at = llvm.getelementptr inbounds|nuw %base[%i] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  llvm.store %seven, %at : i32, !llvm.ptr
  %next = llvm.add %i, %step : i64
  llvm.br ^again(%next : i64)
}
llvm.func @fill_from(%offset: i64, %step: i64) {
  %count = llvm.mlir.constant(4 : i64) : i64
  %array = llvm.alloca %count x i32 : (i64) -> !llvm.ptr
  %base = llvm.getelementptr %array[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  llvm.call @fill(%base, %step) : (!llvm.ptr, i64) -> ()
  llvm.return
}
llvm.func @past_the_end() {
  %offset = llvm.mlir.constant(0 : i64) : i64
  %step = llvm.mlir.constant(1 : i64) : i64
  llvm.call @fill_from(%offset, %step) : (i64, i64) -> ()
  llvm.return
}
llvm.func @before_the_start() {
  %offset = llvm.mlir.constant(8 : i64) : i64
  %step = llvm.mlir.constant(-1 : i64) : i64
  llvm.call @fill_from(%offset, %step) : (i64, i64) -> ()
  llvm.return
}
llvm.func @misaligned() {
  %offset = llvm.mlir.constant(2 : i64) : i64
  %step = llvm.mlir.constant(1 : i64) : i64
  llvm.call @fill_from(%offset, %step) : (i64, i64) -> ()
  llvm.return
}
