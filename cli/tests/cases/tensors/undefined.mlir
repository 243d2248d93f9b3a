// TEST: run %s --opt mlir-opt-22 -e product --arg '[[1, 2]]' --arg '[[1]]'
// EXIT: 1
// SHOWS: the size of an operand along a loop is 1 where 2 is required
func.func @product(%a: tensor<?x?xi32>, %b: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%b : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}

// TEST: run %s --opt mlir-opt-22 -e window --arg '[1, 2]'
// EXIT: 1
// SHOWS: index 2 is outside dimension 0, of size 2
func.func @window(%a: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.conv_1d ins(%a, %a : tensor<?xi32>, tensor<?xi32>) outs(%a : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// TEST: run %s --opt mlir-opt-22 -e quotient --arg '[1, 2, 0, 4]'
// EXIT: 1
// SHOWS: division by zero
// SHOWS: arith.divsi
func.func @quotient(%a: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.map ins(%a : tensor<4xi32>) outs(%a : tensor<4xi32>) (%x: i32, %old: i32) {
    %q = arith.divsi %x, %x : i32
    linalg.yield %q : i32
  }
  return %r : tensor<4xi32>
}

// TEST: run %s --opt mlir-opt-22 -e overlap --arg 0
// EXIT: 1
// SHOWS: data race between iteration (0) and iteration (1)
func.func @overlap(%t: tensor<3xindex>) -> tensor<3xindex> {
  %r = scf.forall (%i) in (2) shared_outs(%out = %t) -> tensor<3xindex> {
    %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
    %part = tensor.splat %next : tensor<2xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [2] [1] : tensor<2xindex> into tensor<3xindex>
    }
  }
  return %r : tensor<3xindex>
}

// TEST: run %s --opt mlir-opt-22 -e partial_tile --arg '[1, 2, 3]' --arg '[[0, 0], [0, 0]]'
// EXIT: 1
// SHOWS: the size that is packed without padding is 3 where 4 is required
func.func @partial_tile(%t: tensor<?xi8>, %out: tensor<?x2xi8>) -> tensor<?x2xi8> {
  %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %out : tensor<?xi8> -> tensor<?x2xi8>
  return %r : tensor<?x2xi8>
}
