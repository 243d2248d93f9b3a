// PASS: affine-loop-fusion
// CAUSE: a producer that updates its buffer in place is kept, and also copied into the consumer, so its update is applied twice.
// WITNESS: a = [1, 2, 3, 4] gives b = [2, 4] before and [4, 8] after
// CONFIRMED: JIT: b is 2, 4 before the pass and 4, 8 after
// FOUND: check of LLVM's tests
// UPSTREAM: llvm/llvm-project#210490
// TEST: check %s --opt mlir-opt-22 -- --affine-loop-fusion
// EXIT: 1
// SHOWS: verdict: miscompile in --affine-loop-fusion
func.func @double_then_copy(%a: memref<4xi32>, %b: memref<2xi32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %a[%i] : memref<4xi32>
    %twice = arith.addi %x, %x : i32
    affine.store %twice, %a[%i] : memref<4xi32>
  }
  affine.for %j = 0 to 2 {
    %y = affine.load %a[%j] : memref<4xi32>
    affine.store %y, %b[%j] : memref<2xi32>
  }
  return
}
