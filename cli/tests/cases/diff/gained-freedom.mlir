// A target may not have choices that its source lacks, even if the usual one is right.
// TEST: diff %s gained-freedom.after.mlir
// EXIT: 1
// SHOWS: the meaning of @larger
// SHOWS: its choice between two zeros
// SHOWS: arith.maxnumf(-0.0, 0.0) = -0.0
// SHOWS: the meaning of @sum
// SHOWS: `fastmath<reassoc>`
// SHOWS: the meaning of @product
// SHOWS: `fastmath<nsz>`
// SHOWS: agree      @either_zero
// SHOWS: agree      @exact
func.func @larger(%a: f32, %b: f32) -> f32 {
  %r = arith.maximumf %a, %b fastmath<nnan> : f32
  return %r : f32
}

func.func @sum(%a: f32, %b: f32, %c: f32) -> f32 {
  %ab = arith.addf %a, %b : f32
  %r = arith.addf %ab, %c : f32
  return %r : f32
}

func.func @product(%a: vector<2xf64>, %b: vector<2xf64>) -> vector<2xf64> {
  %r = arith.mulf %a, %b : vector<2xf64>
  return %r : vector<2xf64>
}

func.func @either_zero(%a: f32, %b: f32) -> f32 {
  %r = arith.maximumf %a, %b fastmath<nnan,nsz> : f32
  return %r : f32
}

func.func @exact(%a: f32) -> f32 {
  %r = arith.negf %a : f32
  return %r : f32
}
