// Wrong rewrites next to what a check sets aside or cannot see.
// TEST: diff %s hidden.after.mlir
// EXIT: 1
// SHOWS: the meaning of @after_the_join
// SHOWS: the meaning of @long_strides
// SHOWS: the meaning of @short_room
// SHOWS: agree      @room
// SHOWS: unchecked  @doubled_nothing: the source defines none of its outputs
func.func private @fill(memref<i8>)
func.func @after_the_join(%m: memref<i8>, %n: memref<2xi8>, %x: i8) -> i8 {
  scf.forall (%i) in (2) {
    memref.store %x, %n[%i] : memref<2xi8>
  }
  %before = memref.load %m[] : memref<i8>
  func.call @fill(%m) : (memref<i8>) -> ()
  %after = memref.load %m[] : memref<i8>
  return %after : i8
}

func.func @long_strides(%x: i8) -> i8 {
  %start = arith.constant 0 : i64
  %end = arith.constant 0x3000000000000 : i64
  %step = arith.constant 0x1000000000000 : i64
  %r = scf.for %i = %start to %end step %step iter_args(%sum = %x) -> i8 : i64 {
    %next = arith.addi %sum, %x : i8
    scf.yield %next : i8
  }
  return %r : i8
}

func.func @room(%n: index) -> tensor<?xf32> {
  %twice = arith.addi %n, %n : index
  %t = tensor.empty(%twice) : tensor<?xf32>
  return %t : tensor<?xf32>
}

func.func @short_room(%n: index) -> memref<?xf32> {
  %twice = arith.addi %n, %n : index
  %m = memref.alloc(%twice) : memref<?xf32>
  return %m : memref<?xf32>
}

func.func @doubled_nothing() -> tensor<2xf32> {
  %t = tensor.empty() : tensor<2xf32>
  %r = arith.addf %t, %t : tensor<2xf32>
  return %r : tensor<2xf32>
}
