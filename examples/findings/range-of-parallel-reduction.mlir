// PASS: int-range-optimizations
// CAUSE: The result of a parallel reduction gets no range, so a choice between it and a constant is taken to be that constant.
// WITNESS: is_fixed = false and x = 1 give 3 before and 9 after
// CONFIRMED: JIT: prints 3 before the pass and 9 after
// FOUND: fuzz
// TEST: check %s --opt mlir-opt-22 -- --int-range-optimizations
// EXIT: 1
// SHOWS: verdict: miscompile in --int-range-optimizations
func.func @nine_or_triple(%is_fixed: i1, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %result = scf.if %is_fixed -> i32 {
    scf.yield %nine : i32
  } else {
    %sum = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%x) -> i32 {
      scf.reduce(%x : i32) {
      ^bb0(%a: i32, %b: i32):
        %both = arith.addi %a, %b : i32
        scf.reduce.return %both : i32
      }
    }
    scf.yield %sum : i32
  }
  return %result : i32
}
