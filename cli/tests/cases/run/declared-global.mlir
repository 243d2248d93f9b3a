// Nothing outside the module can define a private global, so it starts uninitialised.
// TEST: run %s
// JIT: --symbol-dce --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts
// TEST: run %s -e linked
// EXIT: 3
// SHOWS: `@theirs`, which is defined elsewhere
memref.global "private" @ours : memref<i32>
memref.global @theirs : memref<i32>

func.func @main() {
  %g = memref.get_global @ours : memref<i32>
  %c = arith.constant 7 : i32
  memref.store %c, %g[] : memref<i32>
  %v = memref.load %g[] : memref<i32>
  vector.print %v : i32
  return
}

func.func private @linked() -> i32 {
  %g = memref.get_global @theirs : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32
}
