// The other side of inline-ptx.mlir.

llvm.func @init(%barrier: !llvm.ptr<3>, %count: i32, %leads: i1) {
  llvm.inline_asm has_side_effects "@$2 mbarrier.init.shared.b64 [$0], $1;", "r,r,b" %barrier, %count, %leads : (!llvm.ptr<3>, i32, i1) -> ()
  llvm.return
}

llvm.func @init_unguarded(%barrier: !llvm.ptr<3>, %count: i32, %leads: i1) {
  llvm.inline_asm has_side_effects "mbarrier.init.shared.b64 [$0], $1;", "r,r,b" %barrier, %count, %leads : (!llvm.ptr<3>, i32, i1) -> ()
  llvm.return
}

llvm.func @store(%map: !llvm.ptr, %tile: !llvm.ptr<3>, %x: i32, %y: i32) {
  llvm.inline_asm has_side_effects "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [$0, {$2, $3}], [$1];", "l,r,r,r" %map, %tile, %x, %y : (!llvm.ptr, !llvm.ptr<3>, i32, i32) -> ()
  llvm.return
}

llvm.func @store_swapped(%map: !llvm.ptr, %tile: !llvm.ptr<3>, %x: i32, %y: i32) {
  llvm.inline_asm has_side_effects "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [$0, {$3, $2}], [$1];", "l,r,r,r" %map, %tile, %x, %y : (!llvm.ptr, !llvm.ptr<3>, i32, i32) -> ()
  llvm.return
}

llvm.func @other_assembly() {
  llvm.inline_asm has_side_effects "pause", "" : () -> ()
  llvm.return
}
