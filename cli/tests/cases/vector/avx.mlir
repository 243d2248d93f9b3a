// TEST: run %s
// SHOWS: ( 1, -2, 3, -4, -5, 6, 7, 8 )
// SHOWS: ( 2, 4, 6, 8, 10, 12, 14, 16 )
// TEST: run %s -e reversed --arg 1
// EXIT: 3
// SHOWS: the inline assembly `vsubps $0, $1, $2`
func.func @main() {
  %a = arith.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]> : vector<8xf32>
  %b = arith.negf %a : vector<8xf32>
  %0 = llvm.inline_asm asm_dialect = intel "vblendps $0, $1, $2, 0x1a", "=x,x,x" %a, %b : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  %1 = llvm.inline_asm asm_dialect = intel "vsubps $0, $1, $2", "=x,x,x" %a, %b : (vector<8xf32>, vector<8xf32>) -> vector<8xf32>
  vector.print %0 : vector<8xf32>
  vector.print %1 : vector<8xf32>
  return
}

// In AT&T's syntax the destination comes last.
func.func @reversed(%a: vector<4xf32>) -> vector<4xf32> {
  %0 = llvm.inline_asm asm_dialect = att "vsubps $0, $1, $2", "=x,x,x" %a, %a : (vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  return %0 : vector<4xf32>
}
