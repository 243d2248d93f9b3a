// Poison keeps its maker through a store, a copy and a load, and loses it when other poison takes its place.
// TEST: run %s -e through_memory --trace
// SHOWS: %first = memref.load
// SHOWS: = poison (from arith.shli on line 16)
// SHOWS: %second = memref.load
// SHOWS: = poison (from ub.poison on line 22)
// SHOWS: undefined behaviour
// SHOWS: the poison was made here
// SHOWS: 22 |
// EXIT: 1

func.func @through_memory() {
  %near = memref.alloca() : memref<i8>
  %far = memref.alloca() : memref<i8>
  %eight = arith.constant 8 : i8
  %shifted = arith.shli %eight, %eight : i8
  memref.store %shifted, %near[] : memref<i8>
  memref.copy %near, %far : memref<i8> to memref<i8>
  %first = memref.load %far[] : memref<i8>

  // Another maker.
  %other = ub.poison : i8
  memref.store %other, %far[] : memref<i8>
  %second = memref.load %far[] : memref<i8>
  %quotient = arith.divui %eight, %second : i8
  return
}

// TEST: run %s -e shaped --trace
// SHOWS: = all 2048.0
// SHOWS: = [2048.0 (0x6800), 2050.0]
// SHOWS: = [-inf, nan]

func.func @shaped() {
  %many = arith.constant dense<2048.0> : tensor<64x64xf16>
  %large = arith.constant dense<2048.0> : vector<2xf16>
  %small = arith.constant dense<[1.0, 2.0]> : vector<2xf16>
  %sum = arith.addf %large, %small : vector<2xf16>
  %special = arith.constant dense<[0xFC00, 0x7E00]> : vector<2xf16>
  return
}

// TEST: run %s -e pointers --trace
// SHOWS: = (buffer#1[2] at byte 8, undef)
// SHOWS: |   at ^next
// SHOWS: with %same = buffer#1[2] at byte 8

func.func @pointers() {
  %one = llvm.mlir.constant(1 : i32) : i32
  %array = llvm.alloca %one x !llvm.array<4 x i32> : (i32) -> !llvm.ptr
  %third = llvm.getelementptr %array[0, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<4 x i32>
  %blank = llvm.mlir.undef : !llvm.struct<(ptr, i32)>
  %pair = llvm.insertvalue %third, %blank[0] : !llvm.struct<(ptr, i32)>
  scf.execute_region {
    cf.br ^next(%third : !llvm.ptr)
  ^next(%same: !llvm.ptr):
    scf.yield
  }
  return
}

// The bodies of parallel loops and of `linalg.generic` are traced too.
// TEST: run %s -e bodies --trace
// SHOWS: with %i = 1
// SHOWS: |   %twice = arith.addi
// SHOWS: = 2
// SHOWS: with %x = 4
// SHOWS: |   %squared = arith.muli
// SHOWS: = 16

func.func @bodies() {
  scf.forall (%i) in (2) {
    %twice = arith.addi %i, %i : index
  }
  %list = arith.constant dense<[3, 4]> : tensor<2xi32>
  %squares = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%list : tensor<2xi32>) {
  ^bb0(%x: i32):
    %squared = arith.muli %x, %x : i32
    linalg.yield %squared : i32
  } -> tensor<2xi32>
  return
}

// The calls that other threads wait in do not indent a thread's lines.
// TEST: run %s -e threads --trace-thread 3
// SHOWS: thread 3 of block
// SHOWS: |     gpu.barrier

// TEST: run %s -e threads --trace-thread 4
// SHOWS: nothing ran within the limits of this trace

func.func @meet() {
  gpu.barrier
  return
}

func.func @threads() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    func.call @meet() : () -> ()
    gpu.terminator
  }
  return
}
