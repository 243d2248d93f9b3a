// One of each builtin type and attribute, for the test that prints what it has read.
#map = affine_map<(d0, d1)[s0] -> (d0 floordiv 2 - (d1 + 3) * 4, (d0 + s0) mod 5, -d1 ceildiv 3)>
!pair = tuple<i1, complex<f16>>
"own.op"() {
  a = #map, b = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 * 2 == 4)>, c = !pair, d = @outer::@"in ner", e, "f g" = "x\0A\"\\",
  h = [1, 2.5, -7 : i13, 255 : ui8, 0x7FC00001 : f32, 1.0e-40 : f32, 0.1 : bf16, 340282366920938463463374607431768211455 : i129],
  i = array<i1: true, false>, j = array<f32>, k = dense<[[(1.0, 2.0)], [(3.0, -0.0)]]> : tensor<2x1xcomplex<f32>>,
  l = dense<"0x0501"> : vector<9xi1>, m = dense<> : tensor<0x4xi8>, n = sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi16>,
  o = dense_resource<blob> : tensor<2xi8>, p = dense<["a", "b"]> : tensor<2x!own.text>, q = #own.thing<"a>", [1 -> 2]>,
  r = (memref<?x4xf32, strided<[?, -1], offset: ?>, 3>, memref<*xi8>, tensor<*xindex>, vector<2x[4]xi1>) -> (() -> none)
} : () -> () loc(fused["a.py":1:2, callsite("f"("b.py":3:4) at unknown)])
{-# dialect_resources: { builtin: { blob: "0x010000000709" } } #-}
