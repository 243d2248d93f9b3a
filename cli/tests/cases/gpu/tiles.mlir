// Element [r, c] of the 6x40 tensor is 100 r + c. Coordinates come innermost first, and what lies outside reads as zero.
// With a swizzle of 128 bytes, the PTX ISA's table has piece p of row r at place p xor r, in pieces of 16 bytes.
// TEST: run %s -e load --arg 16 --arg 3
// SHOWS: [316, 320, 324, 328, 332, 336, 0, 0]
// SHOWS: [420, 416, 428, 424, 436, 432, 0, 0]
// SHOWS: [524, 528, 516, 520, 0, 0, 532, 536]
// SHOWS: [0, 0, 0, 0, 0, 0, 0, 0]
// SHOWS: undef

// A store undoes the swizzle, and leaves out what lies outside.
// TEST: run %s -e move_up
// SHOWS: [116, 216, 316, 416, 416, 516]

// TEST: check %s --opt mlir-opt-22 -e load --arg 16 --arg 3 -- --convert-nvgpu-to-nvvm --convert-nvvm-to-llvm
// SHOWS: verdict: agree

// TEST: check %s --opt mlir-opt-22 -e move_up -- --convert-nvgpu-to-nvvm --convert-nvvm-to-llvm
// SHOWS: verdict: agree

!group = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!tile = memref<4x32xi32, 3>
!map = !nvgpu.tensormap.descriptor<tensor = !tile, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
memref.global "private" @tile : !tile {alignment = 1024}

func.func private @numbered() -> memref<6x40xi32> {
  %tensor = memref.alloc() : memref<6x40xi32>
  affine.for %r = 0 to 6 {
    affine.for %c = 0 to 40 {
      %number = affine.apply affine_map<(r, c) -> (100 * r + c)>(%r, %c)
      %element = arith.index_cast %number : index to i32
      affine.store %element, %tensor[%r, %c] : memref<6x40xi32>
    }
  }
  return %tensor : memref<6x40xi32>
}

// Gives the first element of each piece, and what the tile held before the wait.
func.func private @copy(%tensor: memref<6x40xi32>, %column: index, %row: index, %stores: i1) -> (memref<4x8xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c32 = arith.constant 32 : index
  %bytes = arith.constant 512 : index
  %even = arith.constant false
  %pieces = memref.alloc() : memref<4x8xi32>
  %early = memref.alloc() : memref<i32>
  %any = memref.cast %tensor : memref<6x40xi32> to memref<*xi32>
  %map = nvgpu.tma.create.descriptor %any box[%c4, %c32] : memref<*xi32> -> !map
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %tile = memref.get_global @tile : !tile
    %barriers = nvgpu.mbarrier.create -> !group
    %leads = arith.cmpi eq, %tx, %c1 : index
    nvgpu.mbarrier.init %barriers[%c0], %c1, predicate = %leads : !group
    gpu.barrier
    nvgpu.mbarrier.arrive.expect_tx %barriers[%c0], %bytes, predicate = %leads : !group
    nvgpu.tma.async.load %map[%column, %row], %barriers[%c0] to %tile, predicate = %leads : !map, !group -> !tile
    scf.if %leads {
      %first = memref.load %tile[%c0, %c0] : !tile
      memref.store %first, %early[] : memref<i32>
    }
    nvgpu.mbarrier.try_wait.parity %barriers[%c0], %even, %c32 : !group
    affine.for %piece = 0 to 8 {
      %at = arith.muli %piece, %c4 : index
      %element = memref.load %tile[%tx, %at] : !tile
      memref.store %element, %pieces[%tx, %piece] : memref<4x8xi32>
    }
    %is_storer = arith.andi %leads, %stores : i1
    nvgpu.tma.async.store %tile to %map[%column, %c0], predicate = %is_storer : !tile -> !map
    gpu.terminator
  }
  %first = memref.load %early[] : memref<i32>
  return %pieces, %first : memref<4x8xi32>, i32
}

func.func @load(%column: index, %row: index) -> (memref<4x8xi32>, i32) {
  %no = arith.constant false
  %tensor = call @numbered() : () -> memref<6x40xi32>
  %pieces, %early = call @copy(%tensor, %column, %row, %no) : (memref<6x40xi32>, index, index, i1) -> (memref<4x8xi32>, i32)
  return %pieces, %early : memref<4x8xi32>, i32
}

func.func @move_up() -> vector<6xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %yes = arith.constant true
  %tensor = call @numbered() : () -> memref<6x40xi32>
  %pieces, %early = call @copy(%tensor, %c16, %c1, %yes) : (memref<6x40xi32>, index, index, i1) -> (memref<4x8xi32>, i32)
  %column = vector.transfer_read %tensor[%c0, %c16], %early {permutation_map = affine_map<(r, c) -> (r)>, in_bounds = [true]} : memref<6x40xi32>, vector<6xi32>
  return %column : vector<6xi32>
}
