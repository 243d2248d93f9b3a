// What opaque code returns stays small, however many of its sizes are open.
// TEST: check %s --opt builtin --inputs 5 -- --lower-affine
// SHOWS: verdict: agree
!open = tensor<?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?x?xi8>
func.func private @make() -> !open

func.func @f(%i: index) -> (!open, index) {
  %0 = call @make() : () -> !open
  %1 = affine.apply affine_map<(d0) -> (d0 + 1)>(%i)
  return %0, %1 : !open, index
}
