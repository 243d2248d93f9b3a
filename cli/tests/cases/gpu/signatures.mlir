// TEST: check %s --opt mlir-opt-22 -- --allow-unregistered-dialect --convert-gpu-to-nvvm
// SHOWS: agree      @bytes_in_registers
// SHOWS: agree      @unknown_terminator

!a = !gpu.mma_matrix<32x16xsi8, "AOp">
!b = !gpu.mma_matrix<16x8xsi8, "BOp">
!c = !gpu.mma_matrix<32x8xi32, "COp">

gpu.module @kernels {
  gpu.func @bytes_in_registers(%a: !a, %b: !b, %c: !c) -> (!c, !a) {
    %r = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    gpu.return %r, %a : !c, !a
  }

  gpu.func @unknown_terminator(%cell: memref<f32>, %x: f32) {
    memref.store %x, %cell[] : memref<f32>
    "other.leave"() : () -> ()
  }
}
