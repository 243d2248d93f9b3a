// TEST: run %s --opt mlir-opt-22
// JIT: --convert-vector-to-scf --convert-vector-to-llvm
func.func @main() {
  %one = arith.constant 1 : index
  %m = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : vector<3x4xi32>
  %column = arith.constant dense<[[20], [30], [40]]> : vector<3x1xi32>
  %stretched = vector.broadcast %column : vector<3x1xi32> to vector<2x3x4xi32>
  vector.print %stretched : vector<2x3x4xi32>
  %cube = vector.shape_cast %m : vector<3x4xi32> to vector<2x3x2xi32>
  %turned = vector.transpose %cube, [2, 0, 1] : vector<2x3x2xi32> to vector<2x2x3xi32>
  vector.print %turned : vector<2x2x3xi32>
  %block = vector.extract_strided_slice %m {offsets = [1, 1], sizes = [2, 2], strides = [1, 1]} : vector<3x4xi32> to vector<2x2xi32>
  %patched = vector.insert_strided_slice %block, %stretched {offsets = [1, 0, 2], strides = [1, 1]} : vector<2x2xi32> into vector<2x3x4xi32>
  vector.print %patched : vector<2x3x4xi32>
  %plane = vector.extract %patched[1] : vector<3x4xi32> from vector<2x3x4xi32>
  %rows = vector.shuffle %m, %plane [4, 0, 2, 3] : vector<3x4xi32>, vector<3x4xi32>
  vector.print %rows : vector<4x4xi32>
  %zipped = vector.interleave %m, %plane : vector<3x4xi32> -> vector<3x8xi32>
  vector.print %zipped : vector<3x8xi32>
  %even, %odd = vector.deinterleave %m : vector<3x4xi32> -> vector<3x2xi32>
  vector.print %even : vector<3x2xi32>
  vector.print %odd : vector<3x2xi32>
  %halves = vector.bitcast %block : vector<2x2xi32> to vector<2x4xi16>
  vector.print %halves : vector<2x4xi16>
  %lane = vector.extract %m[2, %one] : i32 from vector<3x4xi32>
  %changed = vector.insert %lane, %m[0, %one] : i32 into vector<3x4xi32>
  vector.print %changed : vector<3x4xi32>
  %steps = vector.step : vector<3xindex>
  %s:3 = vector.to_elements %steps : vector<3xindex>
  %back = vector.from_elements %s#2, %s#0, %s#1, %s#2 : vector<4xindex>
  vector.print %back : vector<4xindex>
  %corner = vector.create_mask %s#2, %one : vector<3x2xi1>
  vector.print %corner : vector<3x2xi1>
  %fixed = vector.constant_mask [1, 2] : vector<2x3xi1>
  vector.print %fixed : vector<2x3xi1>
  return
}
