// Sums of products take a quicker way when they are large. The terms are inexact, so only the order of the loops gives these bits.
// TEST: run %s
// JIT: --one-shot-bufferize=bufferize-function-boundaries --convert-linalg-to-loops --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts
!matrix = tensor<?x?xf32>

func.func private @numbers(%rows: index, %columns: index) -> !matrix {
  %three = arith.constant 3.0 : f32
  %all = tensor.generate %rows, %columns {
  ^bb0(%i: index, %j: index):
    %k = affine.apply affine_map<(i, j)[n] -> ((i * 37 + j * 11 + n) mod 201 - 100)>(%i, %j)[%rows]
    %whole = arith.index_cast %k : index to i32
    %real = arith.sitofp %whole : i32 to f32
    %third = arith.divf %real, %three : f32
    tensor.yield %third : f32
  } : !matrix
  return %all : !matrix
}

func.func private @print_digest(%matrix: !matrix) {
  %zero = arith.constant dense<0> : tensor<i32>
  %odd = arith.constant 31 : i32
  %digest = linalg.reduce ins(%matrix : !matrix) outs(%zero : tensor<i32>) dimensions = [0, 1] (%element: f32, %so_far: i32) {
    %bits = arith.bitcast %element : f32 to i32
    %shifted = arith.muli %so_far, %odd : i32
    %next = arith.addi %shifted, %bits : i32
    linalg.yield %next : i32
  }
  %number = tensor.extract %digest[] : tensor<i32>
  vector.print %number : i32
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c9 = arith.constant 9 : index
  %c12 = arith.constant 12 : index
  %c17 = arith.constant 17 : index
  %c20 = arith.constant 20 : index
  %a = call @numbers(%c12, %c17) : (index, index) -> !matrix
  %b = call @numbers(%c17, %c9) : (index, index) -> !matrix
  %c = call @numbers(%c12, %c9) : (index, index) -> !matrix
  %plain = linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  call @print_digest(%plain) : (!matrix) -> ()

  %turned = call @numbers(%c9, %c17) : (index, index) -> !matrix
  %by_rows = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %turned : !matrix, !matrix) outs(%c : !matrix) -> !matrix
  call @print_digest(%by_rows) : (!matrix) -> ()

  // A window that moves backwards, and two rows at a time.
  %image = call @numbers(%c20, %c20) : (index, index) -> !matrix
  %filter = call @numbers(%c3, %c9) : (index, index) -> !matrix
  %start = call @numbers(%c9, %c12) : (index, index) -> !matrix
  %filtered = linalg.generic {iterator_types = ["parallel", "reduction", "parallel", "reduction"], indexing_maps = [
      affine_map<(h, y, w, x) -> (h * 2 + y, w - x + 8)>, affine_map<(h, y, w, x) -> (y, x)>, affine_map<(h, y, w, x) -> (h, w)>]}
      ins(%image, %filter : !matrix, !matrix) outs(%start : !matrix) {
  ^bb0(%x: f32, %y: f32, %sum: f32):
    %product = arith.mulf %y, %x : f32
    %next = arith.addf %product, %sum : f32
    linalg.yield %next : f32
  } -> !matrix
  call @print_digest(%filtered) : (!matrix) -> ()

  // Each factor is converted and loses a zero point, and the sums wrap.
  %point = arith.constant -7 : i16
  %ones = arith.constant dense<1> : tensor<12x9xi16>
  %wrapped = linalg.generic {iterator_types = ["parallel", "parallel", "reduction"], indexing_maps = [
      affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>]}
      ins(%a, %b : !matrix, !matrix) outs(%ones : tensor<12x9xi16>) {
  ^bb0(%x: f32, %y: f32, %sum: i16):
    %p = arith.fptosi %x : f32 to i16
    %q = arith.fptosi %y : f32 to i16
    %scale = arith.muli %point, %point : i16
    %left = arith.subi %p, %point : i16
    %right = arith.muli %q, %scale : i16
    %product = arith.muli %left, %right : i16
    %next = arith.addi %sum, %product : i16
    linalg.yield %next : i16
  } -> tensor<12x9xi16>
  %widened = linalg.copy ins(%wrapped : tensor<12x9xi16>) outs(%c : !matrix) -> !matrix
  call @print_digest(%widened) : (!matrix) -> ()

  // On buffers with gaps.
  %whole = memref.alloc(%c20, %c20) : memref<?x?xf32>
  %factors = memref.alloc(%c20, %c20) : memref<?x?xf32>
  bufferization.materialize_in_destination %image in writable %whole : (!matrix, memref<?x?xf32>) -> ()
  bufferization.materialize_in_destination %image in writable %factors : (!matrix, memref<?x?xf32>) -> ()
  %x = memref.subview %factors[1, 2][9, 17][2, 1] : memref<?x?xf32> to memref<9x17xf32, strided<[?, 1], offset: ?>>
  %y = memref.subview %factors[3, 0][17, 10][1, 2] : memref<?x?xf32> to memref<17x10xf32, strided<[?, 2], offset: ?>>
  %z = memref.subview %whole[2, 1][9, 10][2, 2] : memref<?x?xf32> to memref<9x10xf32, strided<[?, 2], offset: ?>>
  linalg.matmul ins(%x, %y : memref<9x17xf32, strided<[?, 1], offset: ?>>, memref<17x10xf32, strided<[?, 2], offset: ?>>)
      outs(%z : memref<9x10xf32, strided<[?, 2], offset: ?>>)
  %after = bufferization.to_tensor %whole restrict : memref<?x?xf32> to !matrix
  call @print_digest(%after) : (!matrix) -> ()
  return
}
