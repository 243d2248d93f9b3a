// Each of many elements has its own choices to make, and none may be blamed for having met too few runs.
// TEST: check %s --opt mlir-opt-22 -- --canonicalize
// SHOWS: @single_terms
// SHOWS: @rounding_error
// SHOWS: verdict: agree
func.func @single_terms(%t: tensor<4000x1xf32>) -> tensor<4000x1xf32> {
  %sum = tosa.reduce_sum %t {axis = 1 : i32} : (tensor<4000x1xf32>) -> tensor<4000x1xf32>
  return %sum : tensor<4000x1xf32>
}

func.func @rounding_error(%x: vector<30000xf32>) -> vector<30000xf32> {
  %short = arith.truncf %x fastmath<contract> : vector<30000xf32> to vector<30000xbf16>
  %long = arith.extf %short fastmath<contract> : vector<30000xbf16> to vector<30000xf32>
  %rounded = arith.extf %short : vector<30000xbf16> to vector<30000xf32>
  %error = arith.subf %long, %rounded : vector<30000xf32>
  return %error : vector<30000xf32>
}
