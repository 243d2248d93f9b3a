// The witness takes more steps than candidates get at first.
// TEST: reduce %s -o - --opt mlir-opt-22 -- --canonicalize
// SHOWS: // FINDING: miscompile in --canonicalize
// SHOWS: operations to 5
func.func @sum_then_narrow() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %count = arith.constant 500000 : index
  %sum = scf.for %i = %c0 to %count step %c1 iter_args(%so_far = %c0) -> index {
    %next = arith.addi %so_far, %i : index
    scf.yield %next : index
  }
  %byte = arith.index_cast %sum : index to i8
  %back = arith.index_cast %byte : i8 to index
  return %back : index
}
