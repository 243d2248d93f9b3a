// With no capability for narrow types, bytes are packed into words, and i8 and f16 live in 32 bits.
// TEST: check %s --opt mlir-opt-22 -- --map-memref-spirv-storage-class --convert-memref-to-spirv --convert-arith-to-spirv --convert-func-to-spirv --reconcile-unrealized-casts
// SHOWS: verdict: agree
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>} {
  func.func @swap(%bytes: memref<5xi8>, %at: index, %new: i8) -> i8 {
    %old = memref.load %bytes[%at] : memref<5xi8>
    %sum = arith.addi %old, %new : i8
    memref.store %sum, %bytes[%at] : memref<5xi8>
    return %old : i8
  }
  func.func @twice(%bytes: memref<5xi8>, %new: i8) -> i8 {
    %last = arith.constant 4 : index
    %0 = call @swap(%bytes, %last, %new) : (memref<5xi8>, index, i8) -> i8
    %1 = call @swap(%bytes, %last, %0) : (memref<5xi8>, index, i8) -> i8
    return %1 : i8
  }
  func.func @blend(%x: f16, %y: f16) -> f16 {
    %0 = arith.mulf %x, %y : f16
    %1 = arith.addf %0, %x : f16
    return %1 : f16
  }
}
