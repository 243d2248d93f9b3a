// SIZES: 200 2000
// PEER: jit
#all = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!matrix = tensor<${N}x512xf32>
!column = tensor<${N}xf32>
func.func @main() -> i32 {
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %scale = arith.constant 100.0 : f32
  %matrix = tensor.empty() : !matrix
  %column = tensor.empty() : !column
  %x = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel", "parallel"]} outs(%matrix : !matrix) {
  ^bb0(%old: f32):
    %j = linalg.index 1 : index
    %whole = arith.index_cast %j : index to i32
    %real = arith.sitofp %whole : i32 to f32
    %new = arith.divf %real, %scale : f32
    linalg.yield %new : f32
  } -> !matrix
  %zeros = linalg.fill ins(%zero : f32) outs(%column : !column) -> !column
  %tops = linalg.reduce { arith.maximumf } ins(%x : !matrix) outs(%zeros : !column) dimensions = [1]
  %powers = linalg.generic {indexing_maps = [#all, #row, #all], iterator_types = ["parallel", "parallel"]}
      ins(%x, %tops : !matrix, !column) outs(%matrix : !matrix) {
  ^bb0(%element: f32, %top: f32, %old: f32):
    %shifted = arith.subf %element, %top : f32
    %new = math.exp %shifted : f32
    linalg.yield %new : f32
  } -> !matrix
  %sums = linalg.reduce { arith.addf } ins(%powers : !matrix) outs(%zeros : !column) dimensions = [1]
  %sum = tensor.extract %sums[%c3] : !column
  %r = arith.fptosi %sum : f32 to i32
  return %r : i32
}
