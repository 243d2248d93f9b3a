// TEST: run %s --opt mlir-opt-22
// JIT: --lower-vector-multi-reduction --convert-vector-to-scf --convert-vector-to-llvm=vector-contract-lowering=outerproduct
#matmul = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>]
func.func @main() {
  %v = arith.constant dense<[3, -7, 12, 5]> : vector<4xi8>
  %start = arith.constant 100 : i8
  %some = arith.constant dense<[true, true, false, true]> : vector<4xi1>
  %0 = vector.reduction <add>, %v, %start : vector<4xi8> into i8
  %1 = vector.reduction <mul>, %v : vector<4xi8> into i8
  %2 = vector.reduction <minsi>, %v : vector<4xi8> into i8
  %3 = vector.reduction <minui>, %v : vector<4xi8> into i8
  %4 = vector.reduction <maxui>, %v : vector<4xi8> into i8
  %5 = vector.mask %some { vector.reduction <maxsi>, %v : vector<4xi8> into i8 } : vector<4xi1> -> i8
  %6 = vector.reduction <and>, %v : vector<4xi8> into i8
  %7 = vector.reduction <or>, %v : vector<4xi8> into i8
  %8 = vector.reduction <xor>, %v : vector<4xi8> into i8
  %ints = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8 : vector<9xi8>
  vector.print %ints : vector<9xi8>

  %f = arith.constant dense<[1.5, 0x7FC00000, -4.0, 8.0]> : vector<4xf32>
  %10 = vector.reduction <maxnumf>, %f : vector<4xf32> into f32
  %11 = vector.reduction <minnumf>, %f : vector<4xf32> into f32
  %12 = vector.reduction <maximumf>, %f : vector<4xf32> into f32
  %13 = vector.reduction <minimumf>, %f : vector<4xf32> into f32
  %floats = vector.from_elements %10, %11, %12, %13 : vector<4xf32>
  vector.print %floats : vector<4xf32>

  %a = arith.constant dense<[[1, -2, 3], [100, 50, -60]]> : vector<2x3xi8>
  %acc = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %wide = vector.contract {indexing_maps = #matmul, iterator_types = ["parallel", "parallel", "reduction"]}
    %a, %a, %acc : vector<2x3xi8>, vector<2x3xi8> into vector<2x2xi32>
  vector.print %wide : vector<2x2xi32>

  %row = arith.constant dense<[10, 20, 30]> : vector<3xi8>
  %sums = vector.multi_reduction <add>, %a, %row [0] : vector<2x3xi8> to vector<3xi8>
  vector.print %sums : vector<3xi8>

  // Rounding the product first would give 0.
  %x = arith.constant dense<[1.000244140625]> : vector<1xf32>
  %c = arith.constant dense<-1.00048828125> : vector<1x1xf32>
  %fused = vector.outerproduct %x, %x, %c : vector<1xf32>, vector<1xf32>
  vector.print %fused : vector<1x1xf32>
  return
}
