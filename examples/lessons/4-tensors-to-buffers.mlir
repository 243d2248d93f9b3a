// Lesson 4: from tensors to buffers.
//
// A tensor is a value. Inserting into it gives a new tensor, and the old one stays as it was.
// TEST: run %s -e replace_first --arg "[1, 2, 3]" --trace
// SHOWS: = [0, 2, 3]
// SHOWS: = 1

func.func @replace_first(%numbers: tensor<3xi32>) -> (tensor<3xi32>, i32) {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %changed = tensor.insert %zero into %numbers[%first] : tensor<3xi32>
  %old = tensor.extract %numbers[%first] : tensor<3xi32>
  return %changed, %old : tensor<3xi32>, i32
}

// A buffer is memory, and a store changes it for everyone. Bufferization must copy if the old value is still needed.
// `diff` gives the same input to both programs, as a tensor to one and a buffer to the other.
// TEST: diff %s 4-copied.mlir
// SHOWS: verdict: agree

// Without the copy, the read sees the store.
// TEST: diff %s 4-in-place.mlir
// EXIT: 1
// SHOWS: result 1: expected
// SHOWS: after:
// SHOWS: memref.load
// SHOWS: +     memref.store
