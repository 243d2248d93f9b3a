// The first warp waits for what the second one writes.
// TEST: run %s -e by_mbarrier --arg 32
// SHOWS: [32, 33, 34, 35]

// TEST: run %s -e by_mbarrier --arg 33
// EXIT: 1
// SHOWS: a thread waits for arrivals that never come
// SHOWS: try_wait.parity

// TEST: run %s -e by_number --arg 64
// SHOWS: [32, 33, 34, 35]

// TEST: run %s -e by_number --arg 96
// EXIT: 1
// SHOWS: a thread waits for arrivals that never come

// TEST: check %s --opt mlir-opt-22 -e by_mbarrier --arg 32 -- --convert-nvgpu-to-nvvm --convert-nvvm-to-llvm
// SHOWS: verdict: agree

!group = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>, num_barriers = 2>

func.func private @produce(%mail: memref<64xindex>, %thread: index) {
  memref.store %thread, %mail[%thread] : memref<64xindex>
  return
}

func.func private @consume(%mail: memref<64xindex>, %thread: index) {
  %c32 = arith.constant 32 : index
  %other = arith.addi %thread, %c32 : index
  %letter = memref.load %mail[%other] : memref<64xindex>
  memref.store %letter, %mail[%thread] : memref<64xindex>
  return
}

func.func @by_mbarrier(%arrivals: index) -> vector<4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %even = arith.constant false
  %mail = memref.alloc() : memref<64xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %barriers = nvgpu.mbarrier.create -> !group
    %is_first = arith.cmpi eq, %tx, %c0 : index
    nvgpu.mbarrier.init %barriers[%c1], %arrivals, predicate = %is_first : !group
    gpu.barrier
    %consumes = arith.cmpi ult, %tx, %c32 : index
    scf.if %consumes {
      nvgpu.mbarrier.try_wait.parity %barriers[%c1], %even, %c64 : !group
      func.call @consume(%mail, %tx) : (memref<64xindex>, index) -> ()
    } else {
      func.call @produce(%mail, %tx) : (memref<64xindex>, index) -> ()
      %token = nvgpu.mbarrier.arrive %barriers[%c1] : !group -> !nvgpu.mbarrier.token
    }
    gpu.barrier
    gpu.terminator
  }
  %first = vector.load %mail[%c0] : memref<64xindex>, vector<4xindex>
  return %first : vector<4xindex>
}

func.func @by_number(%threads: i32) -> vector<4xindex> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  %id = arith.constant 3 : i32
  %mail = memref.alloc() : memref<64xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c64, %sy = %c1, %sz = %c1) {
    %consumes = arith.cmpi ult, %tx, %c32 : index
    %lane = arith.remui %tx, %c32 : index
    scf.if %consumes {
      nvvm.barrier id = %id number_of_threads = %threads
      func.call @consume(%mail, %lane) : (memref<64xindex>, index) -> ()
    } else {
      %other = arith.addi %lane, %c32 : index
      func.call @produce(%mail, %other) : (memref<64xindex>, index) -> ()
      nvvm.barrier.arrive id = %id number_of_threads = %threads
    }
    gpu.terminator
  }
  %first = vector.load %mail[%c0] : memref<64xindex>, vector<4xindex>
  return %first : vector<4xindex>
}

// Every thread initialises the barrier, with nothing between that and its arrival.
// TEST: run %s -e all_initialise
// SHOWS: 39 passed

func.func @all_initialise() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  %even = arith.constant false
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %barriers = nvgpu.mbarrier.create -> !group
    nvgpu.mbarrier.init %barriers[%c0], %c40 : !group
    nvgpu.mbarrier.arrive.expect_tx %barriers[%c0], %c0 : !group
    nvgpu.mbarrier.try_wait.parity %barriers[%c0], %even, %c1 : !group
    gpu.printf "%lld passed\n", %tx : index
    gpu.terminator
  }
  return
}
