// Wrong rewrites that show only on arrays of a rare kind, and a right one that differs on infinities.
// TEST: diff %s rare-arrays.after.mlir
// EXIT: 1
// SHOWS: the meaning of @all_equal
// SHOWS: the meaning of @any_nan
// SHOWS: the meaning of @blocked_sum
// SHOWS: the meaning of @permute
// SHOWS: the meaning of @whole_field
// SHOWS: agree      @cancelled
func.func @all_equal(%a: memref<16xi32>, %b: memref<16xi32>) -> i1 {
  %true = arith.constant true
  %all = affine.for %i = 0 to 16 iter_args(%so_far = %true) -> i1 {
    %x = affine.load %a[%i] : memref<16xi32>
    %y = affine.load %b[%i] : memref<16xi32>
    %same = arith.cmpi eq, %x, %y : i32
    %next = arith.andi %so_far, %same : i1
    affine.yield %next : i1
  }
  return %all : i1
}

func.func @any_nan(%a: memref<64xf32>) -> i1 {
  %false = arith.constant false
  %any = affine.for %i = 0 to 64 iter_args(%so_far = %false) -> i1 {
    %x = affine.load %a[%i] : memref<64xf32>
    %is_nan = math.isnan %x : f32
    %next = arith.ori %so_far, %is_nan : i1
    affine.yield %next : i1
  }
  return %any : i1
}

func.func @blocked_sum(%a: memref<?xi32>, %b: memref<?xi32>, %c: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  affine.for %i = 0 to %n {
    %x = affine.load %a[%i] : memref<?xi32>
    %y = affine.load %b[%i] : memref<?xi32>
    %sum = arith.addi %x, %y : i32
    affine.store %sum, %c[%i] : memref<?xi32>
  }
  return
}

func.func @permute(%old: tensor<1x12x1xi32>, %at: tensor<1x12xi32>, %new: tensor<1x12x1xi32>) -> tensor<1x12x1xi32> {
  %r = tosa.scatter %old, %at, %new : (tensor<1x12x1xi32>, tensor<1x12xi32>, tensor<1x12x1xi32>) -> tensor<1x12x1xi32>
  return %r : tensor<1x12x1xi32>
}

func.func @whole_field(%a: vector<2xi32>, %offset: i32, %count: i32) -> vector<2xi32> {
  %mask = spirv.Constant 63 : i32
  %length = spirv.BitwiseAnd %count, %mask : i32
  %r = spirv.BitFieldUExtract %a, %offset, %length : vector<2xi32>, i32, i32
  return %r : vector<2xi32>
}

func.func @cancelled(%a: f32, %b: f32) -> f32 {
  %sum = arith.addf %a, %b fastmath<reassoc,nsz> : f32
  %r = arith.subf %sum, %b fastmath<reassoc,nsz> : f32
  return %r : f32
}
