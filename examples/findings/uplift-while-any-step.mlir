// PASS: test-scf-uplift-while-to-for
// CAUSE: An increment of unknown sign becomes the step of `scf.for`.
// WITNESS: end = 0, by = 0 runs no iteration before, and has a step of 0 after
// CONFIRMED: Definition: the step of `scf.for` must be positive
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --test-scf-uplift-while-to-for
// EXIT: 1
// SHOWS: verdict: miscompile in --test-scf-uplift-while-to-for
func.func @mark(%m: memref<4xi8>, %end: index, %by: index, %x: i8) {
  %c0 = arith.constant 0 : index
  %last = scf.while (%i = %c0) : (index) -> index {
    %goes_on = arith.cmpi slt, %i, %end : index
    scf.condition(%goes_on) %i : index
  } do {
  ^bb0(%i: index):
    memref.store %x, %m[%i] : memref<4xi8>
    %next = arith.addi %i, %by : index
    scf.yield %next : index
  }
  return
}
