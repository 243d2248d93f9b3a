// As written, these tests hide what the folders do.
// TEST: check %s --opt mlir-opt-16 -- --canonicalize
// SHOWS: verdict: agree
// TEST: check %s --opt mlir-opt-16 --mutate return-unused -- --canonicalize
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @drops
// SHOWS: --mutate return-unused
// TEST: check %s --opt mlir-opt-16 --mutate bake-inputs -- --canonicalize
// EXIT: 1
// SHOWS: --canonicalize changes the meaning of @remainder.baked
func.func @drops(%x: index) {
  %a = arith.index_cast %x : index to i8
  %b = arith.index_cast %a : i8 to index
  return
}
func.func @remainder(%a: f32, %b: f32) -> f32 {
  %r = arith.remf %a, %b : f32
  return %r : f32
}
