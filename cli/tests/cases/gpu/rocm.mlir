// TEST: check %s --opt mlir-opt-22 -- "--pass-pipeline=builtin.module(gpu.module(convert-gpu-to-rocdl{chipset=gfx942 runtime=HIP}))"
// SHOWS: agree      @prints
// SHOWS: agree      @broadcasts

gpu.module @kernels {
  // More values than one call of the library takes.
  gpu.func @prints(%i: i32, %x: f32) {
    gpu.printf "%d %f %d %d %d %d %d %f %d\n", %i, %x, %i, %i, %i, %i, %i, %x, %i : i32, f32, i32, i32, i32, i32, i32, f32, i32
    gpu.return
  }

  gpu.func @broadcasts(%x: f32, %lane: i32) -> (f32, f32) {
    %c31 = arith.constant 31 : i32
    %low = arith.andi %lane, %c31 : i32
    %first = gpu.subgroup_broadcast %x, first_active_lane : f32
    %chosen = gpu.subgroup_broadcast %x, specific_lane %low : f32
    gpu.return %first, %chosen : f32, f32
  }
}
