// Four lanes hold 1, 2, 3 and 4. Each row of the output is one operation.
// TEST: run %s --opt mlir-opt-22
// SHOWS: ( ( 10, 10, 10, 10 ), ( 1, 3, 6, 10 ), ( 1, 1, 2, 6 ), ( 3, 3, 7, 7 ), ( 2, 1, 4, 3 ), ( 2, 1, 4, 3 ), ( 12, 12, 12, 12 ), ( 0, 0, 0, 1 ) )
func.func @main() {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %out = memref.alloc() : memref<8x4xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %lane = arith.index_cast %tx : index to i32
    %x = spirv.IAdd %lane, %one : i32
    %0 = spirv.GroupIAdd <Workgroup> <Reduce> %x : i32
    %1 = spirv.GroupNonUniformIAdd <Subgroup> <InclusiveScan> %x : i32 -> i32
    %2 = spirv.GroupNonUniformIMul <Subgroup> <ExclusiveScan> %x : i32 -> i32
    %3 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %x cluster_size(%two) : i32, i32 -> i32
    %4 = spirv.GroupNonUniformShuffleXor <Subgroup> %x, %one : i32, i32
    %5 = spirv.GroupNonUniformRotateKHR <Subgroup> %x, %one, cluster_size(%two) : i32, i32, i32 -> i32
    %large = spirv.SGreaterThan %x, %two : i32
    %ballot = spirv.GroupNonUniformBallot <Subgroup> %large : vector<4xi32>
    %6 = spirv.CompositeExtract %ballot[0 : i32] : vector<4xi32>
    %7 = spirv.GroupNonUniformBallotBitCount <Subgroup> <ExclusiveScan> %ballot : vector<4xi32> -> i32
    %c0 = arith.constant 0 : index
    %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7 : vector<8xi32>
    vector.transfer_write %all, %out[%c0, %tx] {permutation_map = affine_map<(i, j) -> (i)>} : vector<8xi32>, memref<8x4xi32>
    gpu.terminator
  }
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %rows = vector.transfer_read %out[%c0, %c0], %zero : memref<8x4xi32>, vector<8x4xi32>
  vector.print %rows : vector<8x4xi32>
  return
}
