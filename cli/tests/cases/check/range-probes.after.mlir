func.func @below() -> (i1, i1) {
  %true = arith.constant true
  return %true, %true : i1, i1
}
