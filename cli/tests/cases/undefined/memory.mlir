// TEST: run %s --opt mlir-opt-22 -e use_after_free
// EXIT: 1
// SHOWS: use of memory after its lifetime has ended
// SHOWS: allocated here
// SHOWS: freed here
// SHOWS: called from here

func.func private @peek(%m: memref<i32>) -> i32 {
  %x = memref.load %m[] : memref<i32>
  return %x : i32
}
func.func @use_after_free() -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.dealloc %m : memref<i32>
  %x = call @peek(%m) : (memref<i32>) -> i32
  return %x : i32
}

// TEST: run %s --opt mlir-opt-22 -e column --arg 3
// EXIT: 1
// SHOWS: index 3 is outside dimension 1, of size 3
// TEST: run %s --opt mlir-opt-22 -e column --arg 2
// EXIT: 0
// SHOWS: undef
func.func @column(%j: index) -> f32 {
  %m = memref.alloca() : memref<2x3xf32>
  %x = affine.load %m[0, symbol(%j)] : memref<2x3xf32>
  return %x : f32
}

// TEST: run %s --opt mlir-opt-22 -e free_twice
// EXIT: 1
// SHOWS: freed twice
func.func @free_twice() {
  %m = memref.alloc() : memref<4xi8>
  memref.dealloc %m : memref<4xi8>
  memref.dealloc %m : memref<4xi8>
  return
}

// TEST: run %s --opt mlir-opt-22 -e overwrite
// EXIT: 1
// SHOWS: write to constant memory
memref.global constant @one : memref<i8> = dense<1>
func.func @overwrite() {
  %m = memref.get_global @one : memref<i8>
  %x = arith.constant 2 : i8
  memref.store %x, %m[] : memref<i8>
  return
}

// TEST: run %s --opt mlir-opt-22 -e at_byte --arg 1
// EXIT: 1
// SHOWS: needs an alignment of 4
// TEST: run %s --opt mlir-opt-22 -e at_byte --arg 8
// EXIT: 1
// SHOWS: 4 bytes at offset 8 of an allocation of 8 bytes
// TEST: run %s --opt mlir-opt-22 -e at_byte --arg 12
// EXIT: 1
// SHOWS: the address is poison
// SHOWS: the poison was made here
llvm.func @at_byte(%offset: i64) -> i32 {
  %two = llvm.mlir.constant(2 : i64) : i64
  %p = llvm.alloca %two x i32 : (i64) -> !llvm.ptr
  %q = llvm.getelementptr inbounds %p[%offset] : (!llvm.ptr, i64) -> !llvm.ptr, i8
  %x = llvm.load %q : !llvm.ptr -> i32
  llvm.return %x : i32
}

// TEST: run %s --opt mlir-opt-22 -e fill_one_cell --arg 1
// EXIT: 1
// SHOWS: data race between iteration (0) and iteration (1)
// TEST: run %s --opt mlir-opt-22 -e fill_one_cell --arg 0
// EXIT: 0
// SHOWS: 0
func.func @fill_one_cell(%scale: index) -> index {
  %m = memref.alloca() : memref<index>
  scf.forall (%i) in (3) {
    %x = arith.muli %i, %scale : index
    memref.store %x, %m[] : memref<index>
  }
  %r = memref.load %m[] : memref<index>
  return %r : index
}

// TEST: run %s --opt mlir-opt-22 -e huge
// EXIT: 3
// SHOWS: more than the limit of
func.func @huge() {
  %m = memref.alloc() : memref<1000000x1000000xf64>
  return
}
