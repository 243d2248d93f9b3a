// MLIR folds constants with APFloat, which makes it an oracle for the formats that no JIT runs.
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// EXIT: 0
// SHOWS: verdict: agree
func.func @f4E2M1FN() -> (vector<6xf4E2M1FN>, vector<6xf4E2M1FN>, vector<6xf4E2M1FN>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf4E2M1FN>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf4E2M1FN>
  %sum = arith.addf %a, %b : vector<6xf4E2M1FN>
  %product = arith.mulf %a, %b : vector<6xf4E2M1FN>
  %quotient = arith.divf %a, %b : vector<6xf4E2M1FN>
  return %sum, %product, %quotient : vector<6xf4E2M1FN>, vector<6xf4E2M1FN>, vector<6xf4E2M1FN>
}
func.func @f6E2M3FN() -> (vector<6xf6E2M3FN>, vector<6xf6E2M3FN>, vector<6xf6E2M3FN>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf6E2M3FN>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf6E2M3FN>
  %sum = arith.addf %a, %b : vector<6xf6E2M3FN>
  %product = arith.mulf %a, %b : vector<6xf6E2M3FN>
  %quotient = arith.divf %a, %b : vector<6xf6E2M3FN>
  return %sum, %product, %quotient : vector<6xf6E2M3FN>, vector<6xf6E2M3FN>, vector<6xf6E2M3FN>
}
func.func @f6E3M2FN() -> (vector<6xf6E3M2FN>, vector<6xf6E3M2FN>, vector<6xf6E3M2FN>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf6E3M2FN>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf6E3M2FN>
  %sum = arith.addf %a, %b : vector<6xf6E3M2FN>
  %product = arith.mulf %a, %b : vector<6xf6E3M2FN>
  %quotient = arith.divf %a, %b : vector<6xf6E3M2FN>
  return %sum, %product, %quotient : vector<6xf6E3M2FN>, vector<6xf6E3M2FN>, vector<6xf6E3M2FN>
}
func.func @f8E3M4() -> (vector<6xf8E3M4>, vector<6xf8E3M4>, vector<6xf8E3M4>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E3M4>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E3M4>
  %sum = arith.addf %a, %b : vector<6xf8E3M4>
  %product = arith.mulf %a, %b : vector<6xf8E3M4>
  %quotient = arith.divf %a, %b : vector<6xf8E3M4>
  return %sum, %product, %quotient : vector<6xf8E3M4>, vector<6xf8E3M4>, vector<6xf8E3M4>
}
func.func @f8E4M3() -> (vector<6xf8E4M3>, vector<6xf8E4M3>, vector<6xf8E4M3>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E4M3>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E4M3>
  %sum = arith.addf %a, %b : vector<6xf8E4M3>
  %product = arith.mulf %a, %b : vector<6xf8E4M3>
  %quotient = arith.divf %a, %b : vector<6xf8E4M3>
  return %sum, %product, %quotient : vector<6xf8E4M3>, vector<6xf8E4M3>, vector<6xf8E4M3>
}
func.func @f8E4M3FN() -> (vector<6xf8E4M3FN>, vector<6xf8E4M3FN>, vector<6xf8E4M3FN>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E4M3FN>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E4M3FN>
  %sum = arith.addf %a, %b : vector<6xf8E4M3FN>
  %product = arith.mulf %a, %b : vector<6xf8E4M3FN>
  %quotient = arith.divf %a, %b : vector<6xf8E4M3FN>
  return %sum, %product, %quotient : vector<6xf8E4M3FN>, vector<6xf8E4M3FN>, vector<6xf8E4M3FN>
}
func.func @f8E4M3FNUZ() -> (vector<6xf8E4M3FNUZ>, vector<6xf8E4M3FNUZ>, vector<6xf8E4M3FNUZ>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E4M3FNUZ>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E4M3FNUZ>
  %sum = arith.addf %a, %b : vector<6xf8E4M3FNUZ>
  %product = arith.mulf %a, %b : vector<6xf8E4M3FNUZ>
  %quotient = arith.divf %a, %b : vector<6xf8E4M3FNUZ>
  return %sum, %product, %quotient : vector<6xf8E4M3FNUZ>, vector<6xf8E4M3FNUZ>, vector<6xf8E4M3FNUZ>
}
func.func @f8E4M3B11FNUZ() -> (vector<6xf8E4M3B11FNUZ>, vector<6xf8E4M3B11FNUZ>, vector<6xf8E4M3B11FNUZ>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E4M3B11FNUZ>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E4M3B11FNUZ>
  %sum = arith.addf %a, %b : vector<6xf8E4M3B11FNUZ>
  %product = arith.mulf %a, %b : vector<6xf8E4M3B11FNUZ>
  %quotient = arith.divf %a, %b : vector<6xf8E4M3B11FNUZ>
  return %sum, %product, %quotient : vector<6xf8E4M3B11FNUZ>, vector<6xf8E4M3B11FNUZ>, vector<6xf8E4M3B11FNUZ>
}
func.func @f8E5M2() -> (vector<6xf8E5M2>, vector<6xf8E5M2>, vector<6xf8E5M2>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E5M2>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E5M2>
  %sum = arith.addf %a, %b : vector<6xf8E5M2>
  %product = arith.mulf %a, %b : vector<6xf8E5M2>
  %quotient = arith.divf %a, %b : vector<6xf8E5M2>
  return %sum, %product, %quotient : vector<6xf8E5M2>, vector<6xf8E5M2>, vector<6xf8E5M2>
}
func.func @f8E5M2FNUZ() -> (vector<6xf8E5M2FNUZ>, vector<6xf8E5M2FNUZ>, vector<6xf8E5M2FNUZ>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf8E5M2FNUZ>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf8E5M2FNUZ>
  %sum = arith.addf %a, %b : vector<6xf8E5M2FNUZ>
  %product = arith.mulf %a, %b : vector<6xf8E5M2FNUZ>
  %quotient = arith.divf %a, %b : vector<6xf8E5M2FNUZ>
  return %sum, %product, %quotient : vector<6xf8E5M2FNUZ>, vector<6xf8E5M2FNUZ>, vector<6xf8E5M2FNUZ>
}
func.func @bf16() -> (vector<6xbf16>, vector<6xbf16>, vector<6xbf16>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xbf16>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xbf16>
  %sum = arith.addf %a, %b : vector<6xbf16>
  %product = arith.mulf %a, %b : vector<6xbf16>
  %quotient = arith.divf %a, %b : vector<6xbf16>
  return %sum, %product, %quotient : vector<6xbf16>, vector<6xbf16>, vector<6xbf16>
}
func.func @f16() -> (vector<6xf16>, vector<6xf16>, vector<6xf16>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf16>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf16>
  %sum = arith.addf %a, %b : vector<6xf16>
  %product = arith.mulf %a, %b : vector<6xf16>
  %quotient = arith.divf %a, %b : vector<6xf16>
  return %sum, %product, %quotient : vector<6xf16>, vector<6xf16>, vector<6xf16>
}
func.func @tf32() -> (vector<6xtf32>, vector<6xtf32>, vector<6xtf32>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xtf32>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xtf32>
  %sum = arith.addf %a, %b : vector<6xtf32>
  %product = arith.mulf %a, %b : vector<6xtf32>
  %quotient = arith.divf %a, %b : vector<6xtf32>
  return %sum, %product, %quotient : vector<6xtf32>, vector<6xtf32>, vector<6xtf32>
}
func.func @f80() -> (vector<6xf80>, vector<6xf80>, vector<6xf80>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf80>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf80>
  %sum = arith.addf %a, %b : vector<6xf80>
  %product = arith.mulf %a, %b : vector<6xf80>
  %quotient = arith.divf %a, %b : vector<6xf80>
  return %sum, %product, %quotient : vector<6xf80>, vector<6xf80>, vector<6xf80>
}
func.func @f128() -> (vector<6xf128>, vector<6xf128>, vector<6xf128>) {
  %a = arith.constant dense<[0.3, -1.7, 2.6, 6.0, -0.0, 0.011]> : vector<6xf128>
  %b = arith.constant dense<[3.1, 0.6, -2.6, 400.0, 1.0, 0.55]> : vector<6xf128>
  %sum = arith.addf %a, %b : vector<6xf128>
  %product = arith.mulf %a, %b : vector<6xf128>
  %quotient = arith.divf %a, %b : vector<6xf128>
  return %sum, %product, %quotient : vector<6xf128>, vector<6xf128>, vector<6xf128>
}
