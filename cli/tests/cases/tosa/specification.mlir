// Model-labelled values, worked out from the TOSA specification.

// TEST: run %s --opt mlir-opt-22 -e requantise --arg "[5, -5, 1000, -1000]"
// SHOWS: [4, -1, 127, -128]
// TEST: run %s --opt mlir-opt-22 -e requantise --arg "[0, 0, 0, 1073741824]"
// EXIT: 1
// SHOWS: the scaled value is 1073741824
func.func @requantise(%x: tensor<4xi32>) -> tensor<4xi8> {
  %half = "tosa.const"() {values = dense<1073741824> : tensor<1xi32>} : () -> tensor<1xi32>
  %shift = "tosa.const"() {values = dense<31> : tensor<1xi8>} : () -> tensor<1xi8>
  %in = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %out = "tosa.const"() {values = dense<1> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.rescale %x, %half, %shift, %in, %out {scale32 = true, rounding_mode = SINGLE_ROUND, per_channel = false, input_unsigned = false, output_unsigned = false} : (tensor<4xi32>, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<4xi8>
  return %r : tensor<4xi8>
}

// TEST: run %s --opt mlir-opt-22 -e sum --arg "[[1], [2]]" --arg "[[10, 20]]"
// SHOWS: [[11, 21], [12, 22]]
// TEST: run %s --opt mlir-opt-22 -e sum --arg 2147483647 --arg 1
// EXIT: 1
// SHOWS: the exact result is 2147483648
func.func @sum(%a: tensor<2x1xi32>, %b: tensor<1x2xi32>) -> tensor<2x2xi32> {
  %r = tosa.add %a, %b : (tensor<2x1xi32>, tensor<1x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

// TEST: run %s --opt mlir-opt-22 -e narrow --arg "[0.5, 1.5, -300.0, 0x7FC00000]"
// SHOWS: [0, 2, -128, poison]
func.func @narrow(%x: tensor<4xf32>) -> tensor<4xi8> {
  %r = tosa.cast %x : (tensor<4xf32>) -> tensor<4xi8>
  return %r : tensor<4xi8>
}

// TEST: run %s --opt mlir-opt-22 -e triangle --arg 4
// SHOWS: 10
func.func @triangle(%n: tensor<i32>) -> tensor<i32> {
  %zero = "tosa.const"() {values = dense<0> : tensor<i32>} : () -> tensor<i32>
  %r:2 = "tosa.while_loop"(%n, %zero) ({
  ^bb0(%i: tensor<i32>, %sum: tensor<i32>):
    %end = "tosa.const"() {values = dense<0> : tensor<i32>} : () -> tensor<i32>
    %more = tosa.greater %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%i: tensor<i32>, %sum: tensor<i32>):
    %one = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>
    %next = tosa.sub %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %more = tosa.add %sum, %i : (tensor<i32>, tensor<i32>) -> tensor<i32>
    tosa.yield %next, %more : tensor<i32>, tensor<i32>
  }) : (tensor<i32>, tensor<i32>) -> (tensor<i32>, tensor<i32>)
  return %r#1 : tensor<i32>
}

// TEST: run %s --opt mlir-opt-22 -e accumulate --arg "[10, 20]"
// SHOWS: [11, 22]
tosa.variable @total = dense<[1, 2]> : tensor<2xi32>
func.func @accumulate(%x: tensor<2xi32>) -> tensor<2xi32> {
  %old = tosa.variable_read @total : tensor<2xi32>
  %new = tosa.add %old, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  tosa.variable_write @total, %new : tensor<2xi32>
  %r = tosa.variable_read @total : tensor<2xi32>
  return %r : tensor<2xi32>
}

// TEST: run %s --opt mlir-opt-22 -e flatten --arg "[[1, 2, 3], [4, 5, 6]]"
// SHOWS: [1, 2, 3, 4, 5, 6]
func.func @flatten(%x: tensor<?x?xi32>) -> tensor<?xi32> {
  %rows = tosa.dim %x {axis = 0 : i32} : (tensor<?x?xi32>) -> !tosa.shape<1>
  %columns = tosa.dim %x {axis = 1 : i32} : (tensor<?x?xi32>) -> !tosa.shape<1>
  %count = tosa.mul_shape %rows, %columns : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %r = tosa.reshape %x, %count : (tensor<?x?xi32>, !tosa.shape<1>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

// TEST: run %s --opt mlir-opt-22 -e place --arg 0 --arg "[[2, 0]]" --arg "[[[7], [8]]]"
// SHOWS: [[[8], [0], [7]]]
// TEST: run %s --opt mlir-opt-22 -e place --arg 0 --arg 1 --arg 7
// EXIT: 1
// SHOWS: an index is 1, but must be used only once
func.func @place(%into: tensor<1x3x1xi32>, %at: tensor<1x2xi32>, %rows: tensor<1x2x1xi32>) -> tensor<1x3x1xi32> {
  %r = tosa.scatter %into, %at, %rows : (tensor<1x3x1xi32>, tensor<1x2xi32>, tensor<1x2x1xi32>) -> tensor<1x3x1xi32>
  return %r : tensor<1x3x1xi32>
}
