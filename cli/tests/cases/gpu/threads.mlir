// Ids, shared memory and the operations across lanes. Blocks of 40 threads have two subgroups, one of them partial.
// TEST: run %s -e ids --opt mlir-opt-22
// SHOWS: block 1 thread 11,1 global 31 lane 31 subgroup 0 of 2
// SHOWS: block 1 thread 12,1 global 32 lane 0 subgroup 1 of 2
func.func @ids() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c20 = arith.constant 20 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c20, %sy = %c2, %sz = %c1) {
    %global = gpu.global_id x
    %lane = gpu.lane_id
    %subgroup = gpu.subgroup_id : index
    %subgroups = gpu.num_subgroups : index
    gpu.printf "block %ld thread %ld,%ld global %ld lane %ld subgroup %ld of %ld\n", %bx, %tx, %ty, %global, %lane, %subgroup, %subgroups : index, index, index, index, index, index, index
    gpu.terminator
  }
  return
}

// Lane 5 of the first subgroup, then lane 5 of the second, which has threads 32 to 39.
// TEST: run %s -e across_lanes --opt mlir-opt-22
// SHOWS: 5: xor 6 up 2 down poison/0 idx 3 subgroup 496 cluster 16 block 780
// SHOWS: 37: xor 38 up 34 down poison/0 idx 35 subgroup 284 cluster 144 block 780
func.func @across_lanes() {
  %c1 = arith.constant 1 : index
  %c40 = arith.constant 40 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c40, %sy = %c1, %sz = %c1) {
    %x = arith.index_cast %tx : index to i32
    %three = arith.constant 3 : i32
    %eight = arith.constant 8 : i32
    %xor, %v0 = gpu.shuffle xor %x, %three, %eight : i32
    %up, %v1 = gpu.shuffle up %x, %three, %eight : i32
    %down, %v2 = gpu.shuffle down %x, %three, %eight : i32
    %idx, %v3 = gpu.shuffle idx %x, %three, %eight : i32
    %subgroup = gpu.subgroup_reduce add %x : (i32) -> i32
    %cluster = gpu.subgroup_reduce add %x cluster(size = 4, stride = 2) : (i32) -> i32
    %block = gpu.all_reduce add %x uniform {} : (i32) -> i32
    gpu.printf "%d: xor %d up %d down %d/%d idx %d subgroup %d cluster %d block %d\n", %x, %xor, %up, %down, %v2, %idx, %subgroup, %cluster, %block : i32, i32, i32, i32, i1, i32, i32, i32, i32
    gpu.terminator
  }
  return
}

// Each block has workgroup memory of its own: block 1 does not see what block 0 wrote.
// TEST: run %s -e fresh_for_each_block --opt mlir-opt-22
// SHOWS: block 0: undef then 7
// SHOWS: block 1: undef then 7
memref.global "private" @cell : memref<i32, 3> = uninitialized
func.func @fresh_for_each_block() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %cell = memref.get_global @cell : memref<i32, 3>
    %before = memref.load %cell[] : memref<i32, 3>
    gpu.barrier
    %is_writer = arith.cmpi eq, %tx, %c1 : index
    scf.if %is_writer {
      %seven = arith.constant 7 : i32
      memref.store %seven, %cell[] : memref<i32, 3>
    }
    gpu.barrier
    %after = memref.load %cell[] : memref<i32, 3>
    gpu.printf "block %ld: %d then %d\n", %bx, %before, %after : index, i32, i32
    gpu.terminator
  }
  return
}

// A wait that leaves one group in flight has landed only the older copy.
// TEST: run %s -e async_copies --opt mlir-opt-22
// SHOWS: 5 0 undef, then 5
func.func @async_copies() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %source = gpu.alloc () : memref<4xi32>
  gpu.memset %source, %five : memref<4xi32>, i32
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) workgroup(%tile : memref<8xi32, 3>) {
    %t0 = nvgpu.device_async_copy %source[%c0], %tile[%c0], 4, %c1 : memref<4xi32> to memref<8xi32, 3>
    %g0 = nvgpu.device_async_create_group %t0
    %t1 = nvgpu.device_async_copy %source[%c0], %tile[%c4], 4 : memref<4xi32> to memref<8xi32, 3>
    %g1 = nvgpu.device_async_create_group %t1
    nvgpu.device_async_wait %g0 {numGroups = 1 : i32}
    %read = memref.load %tile[%c0] : memref<8xi32, 3>
    %padding = memref.load %tile[%c1] : memref<8xi32, 3>
    %early = memref.load %tile[%c4] : memref<8xi32, 3>
    nvgpu.device_async_wait %g1
    %late = memref.load %tile[%c4] : memref<8xi32, 3>
    gpu.printf "%d %d %d, then %d\n", %read, %padding, %early, %late : i32, i32, i32, i32
    gpu.terminator
  }
  return
}
