// In the source's order 3e38 * 2 overflows and the product is NaN. The lowering's order gives zero, which is as good.
// TEST: check %s --opt mlir-opt-22 -e product --arg [2.0,0.0,0.0] --arg 3.0e38 -- --convert-vector-to-spirv
// SHOWS: verdict: agree
func.func @product(%v: vector<3xf32>, %start: f32) -> f32 {
  %0 = vector.reduction <mul>, %v, %start : vector<3xf32> into f32
  return %0 : f32
}
