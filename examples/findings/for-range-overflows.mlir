// PASS: canonicalize
// CAUSE: A loop with constant bounds and an unknown step is taken to be empty when the distance between its bounds overflows their type.
// WITNESS: step = 1 gives 129 before and 0 after
// CONFIRMED: JIT: prints 129 before the pass and 0 after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 1
// SHOWS: verdict: miscompile in --canonicalize
func.func @trips(%step: i8) -> i32 {
  %lowest = arith.constant -128 : i8
  %end = arith.constant 1 : i8
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %count = scf.for %i = %lowest to %end step %step iter_args(%so_far = %zero) -> i32 : i8 {
    %next = arith.addi %so_far, %one : i32
    scf.yield %next : i32
  }
  return %count : i32
}
