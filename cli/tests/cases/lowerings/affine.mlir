// TEST: check %s --opt builtin -- --lower-affine
// SHOWS: verdict: agree (builtin)
func.func @rounding(%a: index, %b: index) -> (index, index, index, index) {
  %0 = affine.apply affine_map<(d0) -> (d0 mod 7)>(%a)
  %1 = affine.apply affine_map<(d0) -> (d0 ceildiv 3)>(%a)
  %2 = affine.min affine_map<(d0)[s0] -> (d0 floordiv 4, s0 - 2, 9)>(%a)[%b]
  %3 = affine.max affine_map<(d0)[s0] -> (d0 * 2, s0)>(%a)[%b]
  return %0, %1, %2, %3 : index, index, index, index
}
func.func @triangle(%m: memref<6x6xi32>, %n: index) -> i32 {
  %zero = arith.constant 0 : i32
  %sum = affine.for %i = max affine_map<()[s0] -> (s0, 0)>()[%n] to 6 step 2 iter_args(%s = %zero) -> i32 {
    %next = affine.if affine_set<(d0) : (d0 - 1 >= 0, d0 mod 2 == 0)>(%i) -> i32 {
      %x = affine.load %m[%i, 5 - %i] : memref<6x6xi32>
      affine.store %s, %m[%i - 1, %i] : memref<6x6xi32>
      %t = arith.addi %s, %x : i32
      affine.yield %t : i32
    } else {
      affine.yield %s : i32
    }
    affine.yield %next : i32
  }
  return %sum : i32
}
func.func @reductions(%m: memref<3x4xi8>, %f: memref<3xf32>) -> (i8, i8, i8, i8, f32) {
  %r:5 = affine.parallel (%i, %j) = (0, 0) to (3, min(4, 9)) step (1, 2) reduce ("addi", "andi", "ori", "muli", "maximumf") -> (i8, i8, i8, i8, f32) {
    %x = affine.load %m[%i, %j] : memref<3x4xi8>
    %y = affine.load %f[%i] : memref<3xf32>
    affine.yield %x, %x, %x, %x, %y : i8, i8, i8, i8, f32
  }
  return %r#0, %r#1, %r#2, %r#3, %r#4 : i8, i8, i8, i8, f32
}
func.func @digits(%a: index, %b: index) -> (index, index) {
  %d:3 = affine.delinearize_index %a into (5, 3) : index, index, index
  %l = affine.linearize_index [%d#2, %d#0, %d#1] by (3, %b, 5) : index
  return %l, %d#0 : index, index
}
func.func @vectors_and_dma(%a: memref<16xf32>, %b: memref<16xf32, 1>, %tag: memref<1xi32>) {
  %c4 = arith.constant 4 : index
  affine.for %i = 0 to 2 {
    affine.prefetch %a[%i + 1], read, locality<3>, data : memref<16xf32>
    %v = affine.vector_load %a[%i * 4] : memref<16xf32>, vector<4xf32>
    affine.vector_store %v, %a[%i * 4 + 7] : memref<16xf32>, vector<4xf32>
    affine.dma_start %a[%i + 3], %b[%i * 5], %tag[0], %c4 : memref<16xf32>, memref<16xf32, 1>, memref<1xi32>
    affine.dma_wait %tag[0], %c4 : memref<1xi32>
  }
  return
}
