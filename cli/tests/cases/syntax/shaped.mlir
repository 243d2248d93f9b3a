// TEST: opt %s --mlir-print-op-generic
// SHOWS: "linalg.matmul"
// SHOWS: "arith.extui"
// SHOWS: "arith.muli"
func.func @named(%a: tensor<4x4xi8>, %b: tensor<4x4xi32>, %f: tensor<4x4xf32>, %r: tensor<4xf32>, %zero: i32) {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : tensor<4x4xi8>, tensor<4x4xi8>) outs(%b : tensor<4x4xi32>) -> tensor<4x4xi32>
  %1 = linalg.quantized_matmul ins(%a, %a, %zero, %zero : tensor<4x4xi8>, tensor<4x4xi8>, i32, i32) outs(%b : tensor<4x4xi32>) -> tensor<4x4xi32>
  %2 = linalg.reciprocal ins(%f : tensor<4x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<sub> ins(%f, %2 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%f : tensor<4x4xf32>) -> tensor<4x4xf32>
  %4 = linalg.map { arith.subf } ins(%f, %3 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%f : tensor<4x4xf32>)
  %5 = linalg.reduce { arith.subf } ins(%4 : tensor<4x4xf32>) outs(%r : tensor<4xf32>) dimensions = [1]
  %6 = linalg.transpose ins(%f : tensor<4x4xf32>) outs(%4 : tensor<4x4xf32>) permutation = [1, 0]
  %7 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%r : tensor<4xf32>) {
  ^element(%old: f32):
    linalg.yield %old : f32
  } -> tensor<4xf32>
  return
}

func.func @tensors(%t: tensor<4x4xf32>, %n: index, %x: f32) {
  %0 = tensor.extract_slice %t[%n, 0] [2, 4] [1, 1] : tensor<4x4xf32> to tensor<2x4xf32>
  %1 = tensor.pad %0 low[1, 0] high[0, %n] {
  ^at(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<2x4xf32> to tensor<3x?xf32>
  %2 = tensor.expand_shape %t [[0], [1, 2]] output_shape [4, 2, 2] : tensor<4x4xf32> into tensor<4x2x2xf32>
  %3 = bufferization.to_buffer %t read_only : tensor<4x4xf32> to memref<4x4xf32>
  %4 = tosa.maximum %t, %t {nan_mode = IGNORE} : (tensor<4x4xf32>, tensor<4x4xf32>) -> tensor<4x4xf32>
  %5 = tosa.reduce_min %t {axis = 1 : i32} : (tensor<4x4xf32>) -> tensor<4x1xf32>
  return
}

func.func @vectors(%m: memref<8x8xf32>, %s: tensor<f32>, %n: index, %x: f32, %mask: vector<2x4xi1>, %on: vector<2xi1>) {
  %0 = vector.transfer_read %m[%n, %n], %x, %mask {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<8x8xf32>, vector<4x2xf32>
  %1 = vector.transfer_read %s[], %x {in_bounds = [true], permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  vector.transfer_write %0, %m[%n, %n] : vector<4x2xf32>, memref<8x8xf32>
  %2 = vector.extract %0[%n] : vector<2xf32> from vector<4x2xf32>
  %3 = vector.shuffle %2, %1 [2, 0, -1] : vector<2xf32>, vector<1xf32>
  %4 = vector.outerproduct %2, %3 : vector<2xf32>, vector<3xf32>
  %5 = vector.mask %on { vector.reduction <maxnumf>, %2, %x : vector<2xf32> into f32 } : vector<2xi1> -> f32
  vector.print %5 : f32 punctuation <comma>
  vector.print str "done"
  return
}
