// Each function is set against a lowering written out in inline-ptx-lowered.mlir.
// TEST: diff %s inline-ptx-lowered.mlir -e init
// SHOWS: verdict: agree

// TEST: diff %s inline-ptx-lowered.mlir -e init_unguarded
// EXIT: 1
// SHOWS: verdict: miscompile

// With a tensor map from outside, the copy is compared as an unknown operation.
// TEST: diff %s inline-ptx-lowered.mlir -e store
// SHOWS: verdict: agree

// TEST: diff %s inline-ptx-lowered.mlir -e store_swapped
// EXIT: 3
// SHOWS: `cp.async.bulk.tensor.global.shared` could explain

// TEST: diff %s inline-ptx-lowered.mlir -e other_assembly
// EXIT: 3
// SHOWS: unsupported: the inline instruction `pause`

llvm.func @init(%barrier: !llvm.ptr<3>, %count: i32, %leads: i1) {
  "nvvm.mbarrier.init"(%barrier, %count, %leads) : (!llvm.ptr<3>, i32, i1) -> ()
  llvm.return
}

llvm.func @init_unguarded(%barrier: !llvm.ptr<3>, %count: i32, %leads: i1) {
  "nvvm.mbarrier.init"(%barrier, %count, %leads) : (!llvm.ptr<3>, i32, i1) -> ()
  llvm.return
}

llvm.func @store(%map: !llvm.ptr, %tile: !llvm.ptr<3>, %x: i32, %y: i32) {
  "nvvm.cp.async.bulk.tensor.global.shared.cta"(%map, %tile, %x, %y) <{operandSegmentSizes = array<i32: 1, 1, 2, 0, 0>}> : (!llvm.ptr, !llvm.ptr<3>, i32, i32) -> ()
  llvm.return
}

llvm.func @store_swapped(%map: !llvm.ptr, %tile: !llvm.ptr<3>, %x: i32, %y: i32) {
  "nvvm.cp.async.bulk.tensor.global.shared.cta"(%map, %tile, %x, %y) <{operandSegmentSizes = array<i32: 1, 1, 2, 0, 0>}> : (!llvm.ptr, !llvm.ptr<3>, i32, i32) -> ()
  llvm.return
}

llvm.func @other_assembly() {
  nvvm.barrier0
  llvm.return
}
