// SIZES: 2000 20000
// PEER: jit
func.func @main() -> i32 {
  %m = memref.alloc() : memref<20x20xf32>
  %ones = arith.constant dense<1.0> : vector<20x20xf32>
  %zeros = arith.constant dense<0.0> : vector<8x8xf32>
  %pad = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  vector.transfer_write %ones, %m[%c0, %c0] : vector<20x20xf32>, memref<20x20xf32>
  %sum = affine.for %i = 0 to $N iter_args(%acc = %zeros) -> vector<8x8xf32> {
    %at = affine.apply affine_map<(i) -> (i mod 16)>(%i)
    %a = vector.transfer_read %m[%c0, %at], %pad : memref<20x20xf32>, vector<8x8xf32>
    %b = vector.transfer_read %m[%at, %c0], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<20x20xf32>, vector<8x8xf32>
    %next = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>],
        iterator_types = ["parallel", "parallel", "reduction"]} %a, %b, %acc : vector<8x8xf32>, vector<8x8xf32> into vector<8x8xf32>
    affine.yield %next : vector<8x8xf32>
  }
  %x = vector.extract %sum[1, 2] : f32 from vector<8x8xf32>
  %r = arith.fptosi %x : f32 to i32
  return %r : i32
}
