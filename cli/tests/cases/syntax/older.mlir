// MLIR 16's spellings come out as MLIR 22's.
// TEST: opt %s
// SHOWS: arith.maximumf
// SHOWS: vector.broadcast
// SHOWS: : vector<2xf32> from vector<4x2xf32>
// SHOWS: : f32 from vector<2xf32>
// SHOWS: output_shape[2, 2]
// SHOWS: : memref<4xf32> to tensor<4xf32>
// SHOWS: : f32, f32) {
// SHOWS: -> !spirv.ptr<f32, Function>
func.func @older(%x: f32, %m: memref<4xf32>, %n: index) {
  %0 = arith.maxf %x, %x : f32
  %1 = vector.splat %0 : vector<4x2xf32>
  %2 = vector.extract %1[3] : vector<4x2xf32>
  %3 = vector.extractelement %2[%n : index] : vector<2xf32>
  %4 = memref.expand_shape %m [[0, 1]] : memref<4xf32> into memref<2x2xf32>
  %5 = bufferization.to_tensor %m : memref<4xf32>
  %6:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x, %x) -> (f32, f32) {
    scf.reduce(%0) : f32 {
    ^pair(%left: f32, %right: f32):
      scf.reduce.return %left : f32
    }
    scf.reduce(%3) : f32 {
    ^pair(%left: f32, %right: f32):
      scf.reduce.return %right : f32
    }
    scf.yield
  }
  %one = spirv.Constant 1 : i32
  %pair = spirv.Variable : !spirv.ptr<!spirv.struct<(i32, f32)>, Function>
  %second = spirv.AccessChain %pair[%one] : !spirv.ptr<!spirv.struct<(i32, f32)>, Function>, i32
  return
}
