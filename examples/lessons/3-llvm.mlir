// For lesson 3: the same function in the llvm dialect.
llvm.func @sum_of_odd_places(%numbers: !llvm.ptr) -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %first = llvm.mlir.constant(1 : i64) : i64
  %step = llvm.mlir.constant(2 : i64) : i64
  %end = llvm.mlir.constant(6 : i64) : i64
  llvm.br ^test(%first, %zero : i64, i32)
^test(%place: i64, %sum: i32):
  %goes_on = llvm.icmp "slt" %place, %end : i64
  llvm.cond_br %goes_on, ^body, ^done
^body:
  %address = llvm.getelementptr %numbers[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i32
  %number = llvm.load %address : !llvm.ptr -> i32
  %more = llvm.add %sum, %number : i32
  %next = llvm.add %place, %step : i64
  llvm.br ^test(%next, %more : i64, i32)
^done:
  llvm.return %sum : i32
}
