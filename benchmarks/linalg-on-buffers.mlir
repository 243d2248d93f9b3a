// SIZES: 25 250
// PEER: jit
#id = affine_map<(i, j) -> (i, j)>
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %a = memref.alloc() : memref<${N}x200xi8>
  %b = memref.alloc() : memref<200x200xi8>
  %c = memref.alloc() : memref<${N}x200xi32>
  %sums = memref.alloc() : memref<${N}xi32>
  %three = arith.constant 3 : i8
  linalg.fill ins(%three : i8) outs(%a : memref<${N}x200xi8>)
  linalg.generic {indexing_maps = [#id], iterator_types = ["parallel", "parallel"]} outs(%b : memref<200x200xi8>) {
  ^bb0(%old: i8):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %k = arith.xori %i, %j : index
    %new = arith.index_cast %k : index to i8
    linalg.yield %new : i8
  }
  linalg.fill ins(%zero : i32) outs(%c : memref<${N}x200xi32>)
  linalg.fill ins(%zero : i32) outs(%sums : memref<${N}xi32>)
  linalg.matmul ins(%a, %b : memref<${N}x200xi8>, memref<200x200xi8>) outs(%c : memref<${N}x200xi32>)
  linalg.reduce { arith.addi } ins(%c : memref<${N}x200xi32>) outs(%sums : memref<${N}xi32>) dimensions = [1]
  %r = memref.load %sums[%c0] : memref<${N}xi32>
  return %r : i32
}
