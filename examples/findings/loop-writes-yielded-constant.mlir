// PASS: one-shot-bufferize
// CAUSE: with `allow-return-allocs-from-loops`, a constant is yielded with no copy, and the next iteration writes into it.
// WITNESS: any input writes to a constant global in the second iteration
// CONFIRMED: Definition: writing to a `memref.global` that is marked constant is undefined
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
// EXIT: 1
// SHOWS: write to constant memory
// SHOWS: verdict: miscompile in --one-shot-bufferize
func.func @restart(%first: tensor<2xi32>, %x: i32) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %two = arith.constant 2 : index
  %last = scf.for %i = %zero to %two step %one iter_args(%pair = %first) -> tensor<2xi32> {
    %changed = tensor.insert %x into %pair[%zero] : tensor<2xi32>
    %other = tensor.extract %changed[%i] : tensor<2xi32>
    vector.print %other : i32
    %sevens = arith.constant dense<7> : tensor<2xi32>
    scf.yield %sevens : tensor<2xi32>
  }
  return
}
