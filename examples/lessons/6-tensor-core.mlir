// Lesson 6: an i8 tensor-core tile.
//
// The 32 lanes of a warp multiply an 8x16 matrix A by a 16x8 matrix B together. No lane holds a whole row: lane L has
// four bytes of row L / 4 of A, four bytes of column L / 4 of B, and two neighbours in row L / 4 of the result.
//
// Here every element of row r of A is r, and every element of column c of B is c, so the result is 16 * r * c.
// Lane 13 holds only threes, yet it gets 96 and 144: row 3, columns 2 and 3. The rest came from other lanes.
// TEST: run %s --trace-thread 13
// SHOWS: thread 13
// SHOWS: = [[3, 3, 3, 3]]
// SHOWS: = [[96, 144]]
// SHOWS: [0, 16, 32, 48, 64, 80, 96, 112]
//
// For a picture of the lanes, run `mlir-referee diff 6-tensor-core.mlir 6-tensor-core.mlir --html page.html`.

func.func @main() -> memref<8x8xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c32 = arith.constant 32 : index
  %result = memref.alloc() : memref<8x8xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%lane, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %line = arith.divui %lane, %c4 : index
    %byte = arith.index_cast %line : index to i8
    %bytes = vector.broadcast %byte : i8 to vector<1x4xi8>
    %zeros = arith.constant dense<0> : vector<1x2xi32>
    %tile = nvgpu.mma.sync (%bytes, %bytes, %zeros) {mmaShape = [8, 8, 16]} : (vector<1x4xi8>, vector<1x4xi8>, vector<1x2xi32>) -> vector<1x2xi32>
    %pair = vector.extract %tile[0] : vector<2xi32> from vector<1x2xi32>
    %quarter = arith.remui %lane, %c4 : index
    %column = arith.muli %quarter, %c2 : index
    vector.store %pair, %result[%line, %column] : memref<8x8xi32>, vector<2xi32>
    gpu.terminator
  }
  return %result : memref<8x8xi32>
}
