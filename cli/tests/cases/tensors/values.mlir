// TEST: run %s --opt mlir-opt-22
// JIT: --convert-tensor-to-linalg --one-shot-bufferize=bufferize-function-boundaries --convert-bufferization-to-memref --scf-forall-to-for --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts
func.func @show(%t: tensor<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %t, %c0 : tensor<?x?xi32>
  %columns = tensor.dim %t, %c1 : tensor<?x?xi32>
  vector.print %rows : index
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = tensor.extract %t[%i, %j] : tensor<?x?xi32>
      vector.print %x : i32
    }
  }
  return
}

func.func @slices(%t: tensor<?x?xi32>, %one: index, %two: index) {
  %nine = arith.constant 9 : i32
  %odd = tensor.extract_slice %t[%one, 0] [%two, %two] [1, %two] : tensor<?x?xi32> to tensor<?x?xi32>
  call @show(%odd) : (tensor<?x?xi32>) -> ()
  %column = tensor.extract_slice %t[0, %two] [3, 1] [1, 1] : tensor<?x?xi32> to tensor<3xi32>
  %changed = tensor.insert_slice %column into %t[%one, 1] [1, 3] [1, 1] : tensor<3xi32> into tensor<?x?xi32>
  %again = tensor.insert %nine into %changed[%two, %one] : tensor<?x?xi32>
  call @show(%again) : (tensor<?x?xi32>) -> ()
  %padded = tensor.pad %odd low[%one, 0] high[0, %two] {
  ^bb0(%i: index, %j: index):
    %difference = arith.subi %i, %j : index
    %x = arith.index_cast %difference : index to i32
    tensor.yield %x : i32
  } : tensor<?x?xi32> to tensor<?x?xi32>
  call @show(%padded) : (tensor<?x?xi32>) -> ()
  %joined = tensor.concat dim(1) %padded, %t : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%joined) : (tensor<?x?xi32>) -> ()
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xi32> into tensor<?xi32>
  %six = arith.constant 6 : index
  %tall = tensor.expand_shape %flat [[0, 1]] output_shape [%six, 2] : tensor<?xi32> into tensor<?x2xi32>
  %any = tensor.cast %tall : tensor<?x2xi32> to tensor<?x?xi32>
  call @show(%any) : (tensor<?x?xi32>) -> ()
  return
}

func.func @structured(%t: tensor<?x?xi32>, %three: index, %four: index) {
  %zero = arith.constant 0 : i32
  %empty = tensor.empty(%four, %three) : tensor<?x?xi32>
  %turned = linalg.transpose ins(%t : tensor<?x?xi32>) outs(%empty : tensor<?x?xi32>) permutation = [1, 0]
  %square = tensor.splat %zero[%three, %three] : tensor<?x?xi32>
  %product = linalg.matmul ins(%t, %turned : tensor<?x?xi32>, tensor<?x?xi32>) outs(%square : tensor<?x?xi32>) -> tensor<?x?xi32>
  call @show(%product) : (tensor<?x?xi32>) -> ()
  %zeros = tensor.splat %zero[%four] : tensor<?xi32>
  %sums = linalg.reduce {arith.addi} ins(%t : tensor<?x?xi32>) outs(%zeros : tensor<?xi32>) dimensions = [0]
  %spread = linalg.broadcast ins(%sums : tensor<?xi32>) outs(%empty : tensor<?x?xi32>) dimensions = [1]
  %mixed = linalg.map {arith.subi} ins(%spread, %turned : tensor<?x?xi32>, tensor<?x?xi32>) outs(%empty : tensor<?x?xi32>)
  call @show(%mixed) : (tensor<?x?xi32>) -> ()
  %halved = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i floordiv 2, j mod 3)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%product : tensor<?x?xi32>) outs(%t : tensor<?x?xi32>) {
  ^bb0(%x: i32, %old: i32):
    %j = linalg.index 1 : index
    %column = arith.index_cast %j : index to i32
    %scaled = arith.muli %old, %column : i32
    %new = arith.addi %x, %scaled : i32
    linalg.yield %new : i32
  } -> tensor<?x?xi32>
  call @show(%halved) : (tensor<?x?xi32>) -> ()
  %doubled = scf.forall (%i) in (%three) shared_outs(%out = %t) -> tensor<?x?xi32> {
    %row = tensor.extract_slice %out[%i, 1] [1, 2] [1, 1] : tensor<?x?xi32> to tensor<2xi32>
    %twice = linalg.add ins(%row, %row : tensor<2xi32>, tensor<2xi32>) outs(%row : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %twice into %out[%i, 1] [1, 2] [1, 1] : tensor<2xi32> into tensor<?x?xi32>
    }
  }
  call @show(%doubled) : (tensor<?x?xi32>) -> ()
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %t = tensor.generate %c3, %c4 {
  ^bb0(%i: index, %j: index):
    %number = affine.apply affine_map<(i, j) -> (10 * i + j + 1)>(%i, %j)
    %x = arith.index_cast %number : index to i32
    tensor.yield %x : i32
  } : tensor<?x?xi32>
  call @slices(%t, %c1, %c2) : (tensor<?x?xi32>, index, index) -> ()
  call @structured(%t, %c3, %c4) : (tensor<?x?xi32>, index, index) -> ()
  return
}
