// TEST: run %s --opt mlir-opt-22
// JIT: --convert-complex-to-standard --convert-vector-to-llvm --convert-math-to-llvm --convert-math-to-libm --convert-to-llvm --reconcile-unrealized-casts
// TEST: check %s --opt mlir-opt-22 -- --convert-complex-to-standard
// SHOWS: verdict: agree
func.func private @show(%z: complex<f64>) {
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  vector.print %re : f64
  vector.print %im : f64
  return
}

func.func @main() {
  %a = complex.constant [-1.5, 0.75] : complex<f64>
  %b = complex.constant [0.25, -2.0] : complex<f64>
  %add = complex.add %a, %b : complex<f64>
  call @show(%add) : (complex<f64>) -> ()
  %sub = complex.sub %a, %b : complex<f64>
  call @show(%sub) : (complex<f64>) -> ()
  %mul = complex.mul %a, %b : complex<f64>
  call @show(%mul) : (complex<f64>) -> ()
  %div = complex.div %a, %b : complex<f64>
  call @show(%div) : (complex<f64>) -> ()
  %pow = complex.pow %a, %b : complex<f64>
  call @show(%pow) : (complex<f64>) -> ()
  %atan2 = complex.atan2 %a, %b : complex<f64>
  call @show(%atan2) : (complex<f64>) -> ()
  %neg = complex.neg %a : complex<f64>
  call @show(%neg) : (complex<f64>) -> ()
  %conj = complex.conj %a : complex<f64>
  call @show(%conj) : (complex<f64>) -> ()
  %sign = complex.sign %a : complex<f64>
  call @show(%sign) : (complex<f64>) -> ()
  %sqrt = complex.sqrt %a : complex<f64>
  call @show(%sqrt) : (complex<f64>) -> ()
  %rsqrt = complex.rsqrt %a : complex<f64>
  call @show(%rsqrt) : (complex<f64>) -> ()
  %exp = complex.exp %a : complex<f64>
  call @show(%exp) : (complex<f64>) -> ()
  %expm1 = complex.expm1 %a : complex<f64>
  call @show(%expm1) : (complex<f64>) -> ()
  %log = complex.log %a : complex<f64>
  call @show(%log) : (complex<f64>) -> ()
  %log1p = complex.log1p %a : complex<f64>
  call @show(%log1p) : (complex<f64>) -> ()
  %sin = complex.sin %a : complex<f64>
  call @show(%sin) : (complex<f64>) -> ()
  %cos = complex.cos %a : complex<f64>
  call @show(%cos) : (complex<f64>) -> ()
  %tan = complex.tan %a : complex<f64>
  call @show(%tan) : (complex<f64>) -> ()
  %tanh = complex.tanh %a : complex<f64>
  call @show(%tanh) : (complex<f64>) -> ()
  %abs = complex.abs %a : complex<f64>
  vector.print %abs : f64
  %angle = complex.angle %a : complex<f64>
  vector.print %angle : f64
  return
}
