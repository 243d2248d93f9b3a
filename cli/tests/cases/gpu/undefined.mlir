// A barrier orders the threads of one block, and not the blocks.
// TEST: run %s -e blocks_race --opt mlir-opt-22
// EXIT: 1
// SHOWS: data race between thread (0, 0, 0) of subgroup (0) of block (0, 0, 0) and thread (0, 0, 0) of subgroup (0) of block (1, 0, 0)
// SHOWS: memref.load
// SHOWS: memref.store
func.func @blocks_race() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %cell = memref.alloc() : memref<index>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %old = memref.load %cell[] : memref<index>
    gpu.barrier
    memref.store %bx, %cell[] : memref<index>
    gpu.terminator
  }
  return
}

// A shuffle orders the lanes of one subgroup, and not the subgroups.
// TEST: run %s -e read_after_shuffle --arg 32 --opt mlir-opt-22
// SHOWS: 32
// TEST: run %s -e read_after_shuffle --arg 64 --opt mlir-opt-22
// EXIT: 1
// SHOWS: data race between thread (31, 0, 0) of subgroup (0) of block (0, 0, 0) and thread (32, 0, 0) of subgroup (1)
func.func @read_after_shuffle(%threads: index) -> index {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %threads, %sy = %c1, %sz = %c1) workgroup(%slots : memref<65xindex, 3>) {
    memref.store %tx, %slots[%tx] : memref<65xindex, 3>
    %width = arith.constant 32 : i32
    %one = arith.constant 1 : i32
    %other, %valid = gpu.shuffle xor %one, %one, %width : i32
    %next = arith.addi %tx, %c1 : index
    %value = memref.load %slots[%next] : memref<65xindex, 3>
    gpu.terminator
  }
  return %threads : index
}

// TEST: run %s -e two_barriers --opt mlir-opt-22
// EXIT: 1
// SHOWS: thread (0, 0, 0) of block (0, 0, 0) waits for thread (2, 0, 0) of block (0, 0, 0), which never comes
// SHOWS: the first pair
// SHOWS: the second pair
func.func @two_barriers() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %is_low = arith.cmpi ult, %tx, %c2 : index
    scf.if %is_low {
      gpu.barrier // the first pair
    } else {
      gpu.barrier // the second pair
    }
    gpu.terminator
  }
  return
}

// TEST: run %s -e half_a_warp --opt mlir-opt-22
// EXIT: 1
// SHOWS: the number of lanes is 16 where 32 is required
func.func @half_a_warp() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %tile = memref.alloc() : memref<16x16xf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c1, %sz = %c1) {
    %a = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    gpu.terminator
  }
  return
}

// TEST: run %s -e no_launch --opt mlir-opt-22
// EXIT: 3
// SHOWS: an operation of a GPU thread outside any launch
func.func @no_launch() -> index {
  %id = gpu.thread_id x
  return %id : index
}
