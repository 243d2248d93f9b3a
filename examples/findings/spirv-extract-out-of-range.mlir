// PASS: convert-vector-to-spirv
// CAUSE: only the index -1 is made safe when the length is no power of two, so any other stray index turns poison into undefined behaviour.
// WITNESS: i = 3 gives 0.0 before and is undefined after
// CONFIRMED: Definition: a stray index makes vector.extract poison, and VectorExtractDynamic undefined
// FOUND: check of LLVM's tests
// TEST: check %s --opt mlir-opt-22 -- --convert-vector-to-spirv
// EXIT: 1
// SHOWS: verdict: miscompile in --convert-vector-to-spirv
func.func @lane_or_zero(%v: vector<3xf32>, %i: index) -> f32 {
  %three = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %lane = vector.extract %v[%i] : f32 from vector<3xf32>
  %exists = arith.cmpi ult, %i, %three : index
  %0 = arith.select %exists, %lane, %zero : f32
  return %0 : f32
}
