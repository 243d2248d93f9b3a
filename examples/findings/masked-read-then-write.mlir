// PASS: canonicalize
// CAUSE: A write of a whole tensor that a masked read gave is folded to the tensor that was read, so the padding is lost.
// WITNESS: source = [1, 2], mask = [true, false] and padding = 9 give [1, 9] before and [1, 2] after
// CONFIRMED: JIT: prints ( 1, 9 ) before the pass and ( 1, 2 ) after
// FOUND: fuzz
// UPSTREAM: llvm/llvm-project#192966
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @copy_masked(%source: tensor<2xi32>, %target: tensor<2xi32>, %mask: vector<2xi1>, %padding: i32) -> tensor<2xi32> {
  %c0 = arith.constant 0 : index
  %lanes = vector.transfer_read %source[%c0], %padding, %mask {in_bounds = [true]} : tensor<2xi32>, vector<2xi32>
  %copy = vector.transfer_write %lanes, %target[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<2xi32>
  return %copy : tensor<2xi32>
}
