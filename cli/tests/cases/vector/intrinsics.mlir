// TEST: run %s --opt mlir-opt-22
// JIT: --convert-vector-to-scf --convert-vector-to-llvm
func.func @main() {
  %three = arith.constant 3 : i32
  %v = arith.constant dense<[8, -9, 10, 11]> : vector<4xi32>
  %by = arith.constant dense<[2, 4, 5, 3]> : vector<4xi32>
  %some = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %sum = "llvm.intr.vp.reduce.add"(%three, %by, %some, %three) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  vector.print %sum : i32
  %zipped = "llvm.intr.vector.interleave2"(%v, %by) : (vector<4xi32>, vector<4xi32>) -> vector<8xi32>
  %part = llvm.intr.vector.extract %zipped[2] : vector<2xi32> from vector<8xi32>
  %patched = llvm.intr.vector.insert %part, %zipped[6] : vector<2xi32> into vector<8xi32>
  vector.print %patched : vector<8xi32>

  %x = arith.constant -12.0 : f32
  %split = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %fraction = llvm.extractvalue %split[0] : !llvm.struct<(f32, i32)>
  %power = llvm.extractvalue %split[1] : !llvm.struct<(f32, i32)>
  vector.print %fraction : f32
  vector.print %power : i32
  return
}
