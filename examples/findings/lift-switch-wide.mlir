// PASS: lift-cf-to-scf
// CAUSE: The selector of a switch is cast to `index`, which drops its high bits.
// WITNESS: %x = -127605887595351923798765477786913079295: result 0: expected false, got true
// CONFIRMED: JIT: 0 before the pass and 1 after
// FOUND: check of a program written to probe the pass
// TEST: check %s --opt mlir-opt-22 -- --lift-cf-to-scf
// EXIT: 1
// SHOWS: verdict: miscompile in --lift-cf-to-scf
func.func @f(%x: i128) -> i1 {
  %yes = arith.constant true
  %no = arith.constant false
  cf.switch %x : i128, [default: ^done(%no : i1), 1: ^done(%yes : i1)]
^done(%r: i1):
  return %r : i1
}
