// An atomic operation that acquires is ordered after the one that released.
// TEST: run %s -e on_threads --arg 0
// SHOWS: 64

// Fences make relaxed ones do so.
// TEST: run %s -e on_threads --arg 1
// SHOWS: 64

// A relaxed one alone acquires nothing.
// TEST: run %s -e on_threads --arg 2
// EXIT: 1
// SHOWS: data race

// What follows a release is not released.
// TEST: run %s -e on_threads --arg 3
// EXIT: 1
// SHOWS: data race

llvm.mlir.global @lock(0 : i32) : i32
llvm.mlir.global @count(0 : i32) : i32

func.func private @increment() {
  %one = arith.constant 1 : i32
  %count = llvm.mlir.addressof @count : !llvm.ptr
  %old = llvm.load %count : !llvm.ptr -> i32
  %new = arith.addi %old, %one : i32
  llvm.store %new, %count : i32, !llvm.ptr
  return
}

// Each thread finds the lock free, as they run one at a time.
func.func @on_threads(%way: index) -> i32 {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %free = arith.constant 0 : i32
  %taken = arith.constant 1 : i32
  %lock = llvm.mlir.addressof @lock : !llvm.ptr
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    scf.index_switch %way
    case 0 {
      %old = llvm.cmpxchg %lock, %free, %taken acquire monotonic : !llvm.ptr, i32
      func.call @increment() : () -> ()
      llvm.store %free, %lock atomic release {alignment = 4} : i32, !llvm.ptr
      scf.yield
    }
    case 1 {
      %old = llvm.atomicrmw xchg %lock, %taken monotonic : !llvm.ptr, i32
      llvm.fence acquire
      func.call @increment() : () -> ()
      nvvm.memory.barrier <gpu>
      llvm.store %free, %lock atomic monotonic {alignment = 4} : i32, !llvm.ptr
      scf.yield
    }
    case 2 {
      %old = llvm.atomicrmw xchg %lock, %taken monotonic : !llvm.ptr, i32
      func.call @increment() : () -> ()
      llvm.store %free, %lock atomic release {alignment = 4} : i32, !llvm.ptr
      scf.yield
    }
    default {
      %old = llvm.atomicrmw xchg %lock, %taken acquire : !llvm.ptr, i32
      llvm.store %free, %lock atomic release {alignment = 4} : i32, !llvm.ptr
      func.call @increment() : () -> ()
    }
    gpu.terminator
  }
  %count = llvm.mlir.addressof @count : !llvm.ptr
  %total = llvm.load %count : !llvm.ptr -> i32
  return %total : i32
}
