func.func @larger(%a: f32, %b: f32) -> f32 {
  %r = arith.maxnumf %a, %b fastmath<nnan> : f32
  return %r : f32
}

func.func @sum(%a: f32, %b: f32, %c: f32) -> f32 {
  %ab = arith.addf %a, %b fastmath<reassoc> : f32
  %r = arith.addf %ab, %c fastmath<reassoc> : f32
  return %r : f32
}

func.func @product(%a: vector<2xf64>, %b: vector<2xf64>) -> vector<2xf64> {
  %r = arith.mulf %a, %b fastmath<nsz> : vector<2xf64>
  return %r : vector<2xf64>
}

func.func @either_zero(%a: f32, %b: f32) -> f32 {
  %r = arith.maxnumf %a, %b fastmath<nnan> : f32
  return %r : f32
}

func.func @exact(%a: f32) -> f32 {
  %r = arith.negf %a fastmath<contract> : f32
  return %r : f32
}
