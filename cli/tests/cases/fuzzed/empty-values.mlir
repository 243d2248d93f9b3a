// A value of no size may be handed on, but nothing computes with it.
// TEST: run %s -e handed_on
// SHOWS: 7
// TEST: run %s -e lane
// EXIT: 3
// SHOWS: `gpu.lane_id` on the empty type
// TEST: run %s -e lanes
// EXIT: 3
// SHOWS: a vector of empty elements
// TEST: run %s -e many --arg 0
// EXIT: 3
// SHOWS: whose elements are empty
!empty = !llvm.struct<()>
!pair = !llvm.struct<(struct<()>, i8)>

func.func @handed_on() -> i8 {
  %seven = arith.constant 7 : i8
  %nothing = llvm.mlir.undef : !empty
  %0 = llvm.mlir.undef : !pair
  %1 = llvm.insertvalue %seven, %0[1] : !pair
  %2 = llvm.insertvalue %nothing, %1[0] : !pair
  %3 = llvm.extractvalue %2[1] : !pair
  return %3 : i8
}

func.func @lane() {
  %0 = "gpu.lane_id"() : () -> !empty
  return
}

func.func @lanes() {
  %0 = tensor.empty() : tensor<3xvector<2x!empty>>
  return
}

func.func @many(%all: tensor<4000000000x!empty>) {
  return
}
