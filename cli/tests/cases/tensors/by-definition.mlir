// Operations that MLIR has no direct lowering for. Each result is model-labelled, from the definition.

// TEST: run %s --opt mlir-opt-22 -e tiles
// SHOWS: [[[1, 2], [4, 5]], [[3, 0], [6, 0]]]
// SHOWS: [[1, 2, 3], [4, 5, 6]]
func.func @tiles() -> (tensor<2x2x2xi8>, tensor<2x3xi8>) {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %zero = arith.constant 0 : i8
  %e = tensor.empty() : tensor<2x2x2xi8>
  %p = linalg.pack %t padding_value(%zero : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %e : tensor<2x3xi8> -> tensor<2x2x2xi8>
  %f = tensor.empty() : tensor<2x3xi8>
  %u = linalg.unpack %p outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2] into %f : tensor<2x2x2xi8> -> tensor<2x3xi8>
  return %p, %u : tensor<2x2x2xi8>, tensor<2x3xi8>
}

// TEST: run %s --opt mlir-opt-22 -e columns
// SHOWS: [[3, 6], [1, 4]]
// SHOWS: [[3, 2, 1], [6, 5, 4]]
func.func @columns() -> (tensor<2x2xi8>, tensor<2x3xi8>) {
  %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %to = arith.constant dense<[[0], [2]]> : tensor<2x1xindex>
  %g = tensor.gather %t[%from] gather_dims([1]) : (tensor<2x3xi8>, tensor<2x1xi32>) -> tensor<2x2xi8>
  %s = tensor.scatter %g into %t[%to] scatter_dims([1]) unique : (tensor<2x2xi8>, tensor<2x3xi8>, tensor<2x1xindex>) -> tensor<2x3xi8>
  return %g, %s : tensor<2x2xi8>, tensor<2x3xi8>
}

// TEST: run %s --opt mlir-opt-22 -e softmax
// SHOWS: [[0.5, 1.0], [0.5, 0.0]]
func.func @softmax() -> tensor<2x2xf32> {
  %t = arith.constant dense<[[500.0, 1000.0], [500.0, 0.0]]> : tensor<2x2xf32>
  %r = linalg.softmax dimension(0) ins(%t : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// The buffer that is listed twice is freed once, and the retained one not at all.
// TEST: run %s --opt mlir-opt-22 -e ownership
// SHOWS: true
// SHOWS: [7]
func.func @ownership() -> (i1, tensor<1xi8>) {
  %yes = arith.constant true
  %t = arith.constant dense<7> : tensor<1xi8>
  %a = memref.alloc() : memref<1xi8>
  bufferization.materialize_in_destination %t in writable %a : (tensor<1xi8>, memref<1xi8>) -> ()
  %b = bufferization.clone %a : memref<1xi8> to memref<1xi8>
  %owned = bufferization.dealloc (%a, %a, %b : memref<1xi8>, memref<1xi8>, memref<1xi8>) if (%yes, %yes, %yes) retain (%b : memref<1xi8>)
  %r = bufferization.to_tensor %b restrict : memref<1xi8> to tensor<1xi8>
  return %owned, %r : i1, tensor<1xi8>
}

// Copying the tensor at each insertion would take 2^36 steps, far beyond the limit.
// TEST: run %s --opt mlir-opt-22 -e in_place
// SHOWS: 262143
func.func @in_place() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 262144 : index
  %e = tensor.empty() : tensor<262144xindex>
  %odd = scf.for %i = %c0 to %n step %c1 iter_args(%t = %e) -> tensor<262144xindex> {
    %is_odd = arith.index_cast %i : index to i1
    %next = scf.if %is_odd -> tensor<262144xindex> {
      %u = tensor.insert %i into %t[%i] : tensor<262144xindex>
      scf.yield %u : tensor<262144xindex>
    } else {
      scf.yield %t : tensor<262144xindex>
    }
    scf.yield %next : tensor<262144xindex>
  }
  cf.br ^head(%c0, %odd : index, tensor<262144xindex>)
^head(%i: index, %t: tensor<262144xindex>):
  %j = arith.addi %i, %c1 : index
  %more = arith.cmpi slt, %j, %n : index
  cf.cond_br %more, ^body, ^end
^body:
  %u = tensor.insert %i into %t[%i] : tensor<262144xindex>
  cf.br ^head(%j, %u : index, tensor<262144xindex>)
^end:
  %last = tensor.extract %t[%i] : tensor<262144xindex>
  return %last : index
}

// A tensor keeps its elements when the buffer that it was cast to changes.
// TEST: run %s --opt mlir-opt-22 -e casts --arg '[1, 2]'
// SHOWS: [1, 2]
// SHOWS: [9, 2]
func.func @casts(%t: tensor<2xi8>) -> (tensor<2xi8>, tensor<2xi8>) {
  %c0 = arith.constant 0 : index
  %nine = arith.constant 9 : i8
  %m = builtin.unrealized_conversion_cast %t : tensor<2xi8> to memref<2xi8>
  memref.store %nine, %m[%c0] : memref<2xi8>
  %u = builtin.unrealized_conversion_cast %m : memref<2xi8> to tensor<2xi8>
  return %t, %u : tensor<2xi8>, tensor<2xi8>
}
