// Row k of B holds k, and the given elements of A are ones, so a result is the sum of the columns that the metadata
// names. 0x4 is columns 0 and 1 of a group of four, and 0xE is 2 and 3. Rows 8 to 15 use the high half.
// TEST: run %s -e sums --arg "[17476, -4370]"
// SHOWS: [[52.0, 52.0], [68.0, 68.0]]

// TEST: run %s -e sums --arg "[17476, 0]"
// EXIT: 1
// SHOWS: two elements in one place

// TEST: check %s --opt mlir-opt-22 -e product -- --convert-nvgpu-to-nvvm
// SHOWS: verdict: agree

func.func @product(%a: vector<2x2xf16>, %b: vector<2x2xf16>, %c: vector<2x2xf16>, %places: vector<2xi16>) -> vector<2x2xf16> {
  %r = nvgpu.mma.sp.sync (%a, %b, %c) metadata (%places) {mmaShape = [16, 8, 16]} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
  return %r : vector<2x2xf16>
}

func.func @sums(%places: vector<2xi16>) -> vector<2x2xf16> {
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %result = memref.alloc() : memref<vector<2x2xf16>>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%lane, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %ones = arith.constant dense<1.0> : vector<2x2xf16>
    %zeros = arith.constant dense<0.0> : vector<2x2xf16>
    %steps = arith.constant dense<[[0.0, 1.0], [8.0, 9.0]]> : vector<2x2xf16>
    %row = affine.apply affine_map<(lane) -> (lane mod 4 * 2)>(%lane)
    %number = arith.index_cast %row : index to i32
    %first = arith.sitofp %number : i32 to f16
    %firsts = vector.broadcast %first : f16 to vector<2x2xf16>
    %b = arith.addf %firsts, %steps : vector<2x2xf16>
    %r = nvgpu.mma.sp.sync (%ones, %b, %zeros) metadata (%places) {mmaShape = [16, 8, 16]} : (vector<2x2xf16>, vector<2x2xf16>, vector<2x2xf16>) -> vector<2x2xf16>
    memref.store %r, %result[] : memref<vector<2x2xf16>>
    gpu.terminator
  }
  %r = memref.load %result[] : memref<vector<2x2xf16>>
  return %r : vector<2x2xf16>
}
