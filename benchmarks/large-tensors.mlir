// SIZES: 1000 10000
// PEER: jit
!bytes = tensor<${N}x2048xi8>
func.func @main() -> i32 {
  %c5 = arith.constant 5 : index
  %empty = tensor.empty() : !bytes
  %x = linalg.map outs(%empty : !bytes) (%old: i8) {
    %j = linalg.index 1 : index
    %new = arith.index_cast %j : index to i8
    linalg.yield %new : i8
  }
  %squares = linalg.mul ins(%x, %x : !bytes, !bytes) outs(%empty : !bytes) -> !bytes
  %y = linalg.add ins(%squares, %x : !bytes, !bytes) outs(%squares : !bytes) -> !bytes
  %byte = tensor.extract %y[%c5, %c5] : !bytes
  %r = arith.extsi %byte : i8 to i32
  return %r : i32
}
