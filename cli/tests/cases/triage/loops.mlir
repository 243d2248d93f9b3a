// The narrowing round trip sits in a conditional, in a loop, in a callee, and every operation is live.
// TEST: reduce %s -o - --opt mlir-opt-22 -- --cse --canonicalize --symbol-dce
// SHOWS: // RUN: mlir-opt
// SHOWS: // FINDING: miscompile in --canonicalize (mlir-opt-22)
// SHOWS: // WITNESS: @
// SHOWS: index to i8
// SHOWS: i8 to index
// SHOWS: operations to 5
// TEST: reduce %s -o - --opt mlir-opt-22 -- --cse
// EXIT: 3
// SHOWS: there is no finding to reduce
// TEST: reduce %s -o %s --opt mlir-opt-22 -- --cse
// EXIT: 2
// SHOWS: the output is the input
func.func private @fold(%buffer: memref<16xindex>, %limit: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %sums:2 = scf.for %i = %c0 to %c16 step %c1 iter_args(%sum = %c0, %count = %c0) -> (index, index) {
    %x = memref.load %buffer[%i] : memref<16xindex>
    %is_over = arith.cmpi ugt, %x, %limit : index
    %y = scf.if %is_over -> index {
      %byte = arith.index_cast %x : index to i8
      %back = arith.index_cast %byte : i8 to index
      scf.yield %back : index
    } else {
      %twice = arith.addi %x, %x : index
      scf.yield %twice : index
    }
    memref.store %sum, %buffer[%i] : memref<16xindex>
    %next = arith.addi %sum, %y : index
    %more = arith.addi %count, %i : index
    scf.yield %next, %more : index, index
  }
  %total = arith.xori %sums#0, %sums#1 : index
  return %total : index
}

func.func @entry(%buffer: memref<16xindex>, %limit: index, %twice: i1) -> index {
  %total = call @fold(%buffer, %limit) : (memref<16xindex>, index) -> index
  cf.cond_br %twice, ^double, ^exit(%total : index)
^double:
  %doubled = arith.addi %total, %total : index
  cf.br ^exit(%doubled : index)
^exit(%result: index):
  return %result : index
}
