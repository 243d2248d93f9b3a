// MLIR writes out each operation's indexing maps, which must be the ones that we assume.
// TEST: check %s --inputs 4 --opt mlir-opt-22 -- --linalg-generalize-named-ops
// SHOWS: verdict: agree
func.func @dot(%a: tensor<4xi32>, %b: tensor<4xi32>, %c: tensor<i32>) -> tensor<i32> {
  %r = linalg.dot ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%c : tensor<i32>) -> tensor<i32>
  return %r : tensor<i32>
}
func.func @matvec(%a: tensor<2x4xi32>, %b: tensor<4xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.matvec ins(%a, %b : tensor<2x4xi32>, tensor<4xi32>) outs(%c : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @vecmat(%a: tensor<4xi32>, %b: tensor<4x2xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.vecmat ins(%a, %b : tensor<4xi32>, tensor<4x2xi32>) outs(%c : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @matmul(%a: tensor<2x4xi32>, %b: tensor<4x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<2x4xi32>, tensor<4x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
func.func @quantized_matmul(%a: tensor<2x4xi32>, %b: tensor<4x2xi32>, %p: i32, %q: i32, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.quantized_matmul ins(%a, %b, %p, %q : tensor<2x4xi32>, tensor<4x2xi32>, i32, i32) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
func.func @mmt4d(%a: tensor<2x4x2x2xi32>, %b: tensor<2x4x3x2xi32>, %c: tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32> {
  %r = linalg.mmt4d ins(%a, %b : tensor<2x4x2x2xi32>, tensor<2x4x3x2xi32>) outs(%c : tensor<2x2x2x3xi32>) -> tensor<2x2x2x3xi32>
  return %r : tensor<2x2x2x3xi32>
}
func.func @batch_mmt4d(%a: tensor<3x2x4x2x2xi32>, %b: tensor<3x2x4x3x2xi32>, %c: tensor<3x2x2x2x3xi32>) -> tensor<3x2x2x2x3xi32> {
  %r = linalg.batch_mmt4d ins(%a, %b : tensor<3x2x4x2x2xi32>, tensor<3x2x4x3x2xi32>) outs(%c : tensor<3x2x2x2x3xi32>) -> tensor<3x2x2x2x3xi32>
  return %r : tensor<3x2x2x2x3xi32>
}
func.func @batch_matvec(%a: tensor<3x2x4xi32>, %b: tensor<3x4xi32>, %c: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %r = linalg.batch_matvec ins(%a, %b : tensor<3x2x4xi32>, tensor<3x4xi32>) outs(%c : tensor<3x2xi32>) -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}
func.func @batch_vecmat(%a: tensor<3x4xi32>, %b: tensor<3x4x2xi32>, %c: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %r = linalg.batch_vecmat ins(%a, %b : tensor<3x4xi32>, tensor<3x4x2xi32>) outs(%c : tensor<3x2xi32>) -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}
func.func @batch_matmul(%a: tensor<3x2x4xi32>, %b: tensor<3x4x2xi32>, %c: tensor<3x2x2xi32>) -> tensor<3x2x2xi32> {
  %r = linalg.batch_matmul ins(%a, %b : tensor<3x2x4xi32>, tensor<3x4x2xi32>) outs(%c : tensor<3x2x2xi32>) -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}
func.func @quantized_batch_matmul(%a: tensor<3x2x4xi32>, %b: tensor<3x4x2xi32>, %p: i32, %q: i32, %c: tensor<3x2x2xi32>) -> tensor<3x2x2xi32> {
  %r = linalg.quantized_batch_matmul ins(%a, %b, %p, %q : tensor<3x2x4xi32>, tensor<3x4x2xi32>, i32, i32) outs(%c : tensor<3x2x2xi32>) -> tensor<3x2x2xi32>
  return %r : tensor<3x2x2xi32>
}
func.func @batch_reduce_matmul(%a: tensor<3x2x4xi32>, %b: tensor<3x4x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.batch_reduce_matmul ins(%a, %b : tensor<3x2x4xi32>, tensor<3x4x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
func.func @conv_1d(%a: tensor<4xi32>, %b: tensor<3xi32>, %c: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.conv_1d ins(%a, %b : tensor<4xi32>, tensor<3xi32>) outs(%c : tensor<2xi32>) -> tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @conv_2d(%a: tensor<4x4xi32>, %b: tensor<2x3xi32>, %c: tensor<3x2xi32>) -> tensor<3x2xi32> {
  %r = linalg.conv_2d ins(%a, %b : tensor<4x4xi32>, tensor<2x3xi32>) outs(%c : tensor<3x2xi32>) -> tensor<3x2xi32>
  return %r : tensor<3x2xi32>
}
func.func @conv_3d(%a: tensor<3x4x4xi32>, %b: tensor<2x2x3xi32>, %c: tensor<2x3x2xi32>) -> tensor<2x3x2xi32> {
  %r = linalg.conv_3d ins(%a, %b : tensor<3x4x4xi32>, tensor<2x2x3xi32>) outs(%c : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  return %r : tensor<2x3x2xi32>
}
func.func @conv_1d_nwc_wcf(%a: tensor<2x9x3xi32>, %b: tensor<3x3x2xi32>, %c: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %r = linalg.conv_1d_nwc_wcf {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3x3x2xi32>) outs(%c : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}
func.func @conv_1d_ncw_fcw(%a: tensor<2x3x9xi32>, %b: tensor<2x3x3xi32>, %c: tensor<2x2x2xi32>) -> tensor<2x2x2xi32> {
  %r = linalg.conv_1d_ncw_fcw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x3x9xi32>, tensor<2x3x3xi32>) outs(%c : tensor<2x2x2xi32>) -> tensor<2x2x2xi32>
  return %r : tensor<2x2x2xi32>
}
func.func @conv_2d_nhwc_hwcf(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3x3x2xi32>, %c: tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32> {
  %r = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3x3x2xi32>) outs(%c : tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32>
  return %r : tensor<2x3x2x2xi32>
}
func.func @conv_2d_nhwc_hwcf_q(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3x3x2xi32>, %p: i32, %q: i32, %c: tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32> {
  %r = linalg.conv_2d_nhwc_hwcf_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x6x6x3xi32>, tensor<2x3x3x2xi32>, i32, i32) outs(%c : tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32>
  return %r : tensor<2x3x2x2xi32>
}
func.func @conv_2d_nhwc_fhwc(%a: tensor<2x6x6x3xi32>, %b: tensor<2x2x3x3xi32>, %c: tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32> {
  %r = linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x2x3x3xi32>) outs(%c : tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32>
  return %r : tensor<2x3x2x2xi32>
}
func.func @conv_2d_nhwc_fhwc_q(%a: tensor<2x6x6x3xi32>, %b: tensor<2x2x3x3xi32>, %p: i32, %q: i32, %c: tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32> {
  %r = linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x6x6x3xi32>, tensor<2x2x3x3xi32>, i32, i32) outs(%c : tensor<2x3x2x2xi32>) -> tensor<2x3x2x2xi32>
  return %r : tensor<2x3x2x2xi32>
}
func.func @conv_2d_nchw_fchw(%a: tensor<2x3x6x6xi32>, %b: tensor<2x3x2x3xi32>, %c: tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32> {
  %r = linalg.conv_2d_nchw_fchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x6x6xi32>, tensor<2x3x2x3xi32>) outs(%c : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  return %r : tensor<2x2x3x2xi32>
}
func.func @conv_2d_nchw_fchw_q(%a: tensor<2x3x6x6xi32>, %b: tensor<2x3x2x3xi32>, %p: i32, %q: i32, %c: tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32> {
  %r = linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x3x6x6xi32>, tensor<2x3x2x3xi32>, i32, i32) outs(%c : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  return %r : tensor<2x2x3x2xi32>
}
func.func @conv_2d_ngchw_fgchw(%a: tensor<2x2x3x6x6xi32>, %b: tensor<2x2x3x2x3xi32>, %c: tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32> {
  %r = linalg.conv_2d_ngchw_fgchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x2x3x6x6xi32>, tensor<2x2x3x2x3xi32>) outs(%c : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  return %r : tensor<2x2x2x3x2xi32>
}
func.func @conv_2d_ngchw_gfchw(%a: tensor<2x2x3x6x6xi32>, %b: tensor<2x2x3x2x3xi32>, %c: tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32> {
  %r = linalg.conv_2d_ngchw_gfchw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x2x3x6x6xi32>, tensor<2x2x3x2x3xi32>) outs(%c : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  return %r : tensor<2x2x2x3x2xi32>
}
func.func @conv_2d_ngchw_gfchw_q(%a: tensor<2x2x3x6x6xi32>, %b: tensor<2x2x3x2x3xi32>, %p: i32, %q: i32, %c: tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32> {
  %r = linalg.conv_2d_ngchw_gfchw_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x2x3x6x6xi32>, tensor<2x2x3x2x3xi32>, i32, i32) outs(%c : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  return %r : tensor<2x2x2x3x2xi32>
}
func.func @conv_2d_nhwgc_gfhwc(%a: tensor<2x6x6x2x3xi32>, %b: tensor<2x2x2x3x3xi32>, %c: tensor<2x3x2x2x2xi32>) -> tensor<2x3x2x2x2xi32> {
  %r = linalg.conv_2d_nhwgc_gfhwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x2x3xi32>, tensor<2x2x2x3x3xi32>) outs(%c : tensor<2x3x2x2x2xi32>) -> tensor<2x3x2x2x2xi32>
  return %r : tensor<2x3x2x2x2xi32>
}
func.func @conv_2d_nhwgc_gfhwc_q(%a: tensor<2x6x6x2x3xi32>, %b: tensor<2x2x2x3x3xi32>, %p: i32, %q: i32, %c: tensor<2x3x2x2x2xi32>) -> tensor<2x3x2x2x2xi32> {
  %r = linalg.conv_2d_nhwgc_gfhwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x6x6x2x3xi32>, tensor<2x2x2x3x3xi32>, i32, i32) outs(%c : tensor<2x3x2x2x2xi32>) -> tensor<2x3x2x2x2xi32>
  return %r : tensor<2x3x2x2x2xi32>
}
func.func @conv_3d_ndhwc_dhwcf(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3x3x2xi32>, %c: tensor<2x2x3x2x2xi32>) -> tensor<2x2x3x2x2xi32> {
  %r = linalg.conv_3d_ndhwc_dhwcf {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x4x6x4x3xi32>, tensor<2x2x3x3x2xi32>) outs(%c : tensor<2x2x3x2x2xi32>) -> tensor<2x2x3x2x2xi32>
  return %r : tensor<2x2x3x2x2xi32>
}
func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3x3x2xi32>, %p: i32, %q: i32, %c: tensor<2x2x3x2x2xi32>) -> tensor<2x2x3x2x2xi32> {
  %r = linalg.conv_3d_ndhwc_dhwcf_q {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b, %p, %q : tensor<2x4x6x4x3xi32>, tensor<2x2x3x3x2xi32>, i32, i32) outs(%c : tensor<2x2x3x2x2xi32>) -> tensor<2x2x3x2x2xi32>
  return %r : tensor<2x2x3x2x2xi32>
}
func.func @conv_3d_ncdhw_fcdhw(%a: tensor<2x3x4x6x4xi32>, %b: tensor<2x3x2x2x3xi32>, %c: tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32> {
  %r = linalg.conv_3d_ncdhw_fcdhw {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x3x4x6x4xi32>, tensor<2x3x2x2x3xi32>) outs(%c : tensor<2x2x2x3x2xi32>) -> tensor<2x2x2x3x2xi32>
  return %r : tensor<2x2x2x3x2xi32>
}
func.func @depthwise_conv_1d_nwc_wc(%a: tensor<2x9x3xi32>, %b: tensor<3x3xi32>, %c: tensor<2x2x3xi32>) -> tensor<2x2x3xi32> {
  %r = linalg.depthwise_conv_1d_nwc_wc {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3x3xi32>) outs(%c : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %r : tensor<2x2x3xi32>
}
func.func @depthwise_conv_1d_ncw_cw(%a: tensor<2x3x9xi32>, %b: tensor<3x3xi32>, %c: tensor<2x3x2xi32>) -> tensor<2x3x2xi32> {
  %r = linalg.depthwise_conv_1d_ncw_cw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x3x9xi32>, tensor<3x3xi32>) outs(%c : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  return %r : tensor<2x3x2xi32>
}
func.func @depthwise_conv_1d_nwc_wcm(%a: tensor<2x9x3xi32>, %b: tensor<3x3x2xi32>, %c: tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32> {
  %r = linalg.depthwise_conv_1d_nwc_wcm {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3x3x2xi32>) outs(%c : tensor<2x2x3x2xi32>) -> tensor<2x2x3x2xi32>
  return %r : tensor<2x2x3x2xi32>
}
func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3x3xi32>, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3x3xi32>) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @depthwise_conv_2d_nhwc_hwc_q(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3x3xi32>, %p: i32, %q: i32, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x6x6x3xi32>, tensor<2x3x3xi32>, i32, i32) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @depthwise_conv_2d_nchw_chw(%a: tensor<2x3x6x6xi32>, %b: tensor<3x2x3xi32>, %c: tensor<2x3x3x2xi32>) -> tensor<2x3x3x2xi32> {
  %r = linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x6x6xi32>, tensor<3x2x3xi32>) outs(%c : tensor<2x3x3x2xi32>) -> tensor<2x3x3x2xi32>
  return %r : tensor<2x3x3x2xi32>
}
func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3x3x2xi32>, %c: tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3x3x2xi32>) outs(%c : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return %r : tensor<2x3x2x3x2xi32>
}
func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3x3x2xi32>, %p: i32, %q: i32, %c: tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32> {
  %r = linalg.depthwise_conv_2d_nhwc_hwcm_q {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b, %p, %q : tensor<2x6x6x3xi32>, tensor<2x3x3x2xi32>, i32, i32) outs(%c : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return %r : tensor<2x3x2x3x2xi32>
}
func.func @depthwise_conv_3d_ndhwc_dhwc(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3x3xi32>, %c: tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32> {
  %r = linalg.depthwise_conv_3d_ndhwc_dhwc {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x4x6x4x3xi32>, tensor<2x2x3x3xi32>) outs(%c : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  return %r : tensor<2x2x3x2x3xi32>
}
func.func @depthwise_conv_3d_ncdhw_cdhw(%a: tensor<2x3x4x6x4xi32>, %b: tensor<3x2x2x3xi32>, %c: tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32> {
  %r = linalg.depthwise_conv_3d_ncdhw_cdhw {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x3x4x6x4xi32>, tensor<3x2x2x3xi32>) outs(%c : tensor<2x3x2x3x2xi32>) -> tensor<2x3x2x3x2xi32>
  return %r : tensor<2x3x2x3x2xi32>
}
func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3x3x2xi32>, %c: tensor<2x2x3x2x3x2xi32>) -> tensor<2x2x3x2x3x2xi32> {
  %r = linalg.depthwise_conv_3d_ndhwc_dhwcm {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x4x6x4x3xi32>, tensor<2x2x3x3x2xi32>) outs(%c : tensor<2x2x3x2x3x2xi32>) -> tensor<2x2x3x2x3x2xi32>
  return %r : tensor<2x2x3x2x3x2xi32>
}
func.func @pooling_nwc_sum(%a: tensor<2x9x3xi32>, %b: tensor<3xi32>, %c: tensor<2x2x3xi32>) -> tensor<2x2x3xi32> {
  %r = linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3xi32>) outs(%c : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %r : tensor<2x2x3xi32>
}
func.func @pooling_nwc_max(%a: tensor<2x9x3xi32>, %b: tensor<3xi32>, %c: tensor<2x2x3xi32>) -> tensor<2x2x3xi32> {
  %r = linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3xi32>) outs(%c : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %r : tensor<2x2x3xi32>
}
func.func @pooling_nwc_max_unsigned(%a: tensor<2x9x3xi32>, %b: tensor<3xi32>, %c: tensor<2x2x3xi32>) -> tensor<2x2x3xi32> {
  %r = linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3xi32>) outs(%c : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %r : tensor<2x2x3xi32>
}
func.func @pooling_nwc_min(%a: tensor<2x9x3xi32>, %b: tensor<3xi32>, %c: tensor<2x2x3xi32>) -> tensor<2x2x3xi32> {
  %r = linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3xi32>) outs(%c : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %r : tensor<2x2x3xi32>
}
func.func @pooling_nwc_min_unsigned(%a: tensor<2x9x3xi32>, %b: tensor<3xi32>, %c: tensor<2x2x3xi32>) -> tensor<2x2x3xi32> {
  %r = linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x9x3xi32>, tensor<3xi32>) outs(%c : tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  return %r : tensor<2x2x3xi32>
}
func.func @pooling_ncw_sum(%a: tensor<2x3x9xi32>, %b: tensor<3xi32>, %c: tensor<2x3x2xi32>) -> tensor<2x3x2xi32> {
  %r = linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x3x9xi32>, tensor<3xi32>) outs(%c : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  return %r : tensor<2x3x2xi32>
}
func.func @pooling_ncw_max(%a: tensor<2x3x9xi32>, %b: tensor<3xi32>, %c: tensor<2x3x2xi32>) -> tensor<2x3x2xi32> {
  %r = linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x3x9xi32>, tensor<3xi32>) outs(%c : tensor<2x3x2xi32>) -> tensor<2x3x2xi32>
  return %r : tensor<2x3x2xi32>
}
func.func @pooling_nhwc_sum(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.pooling_nhwc_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @pooling_nhwc_max(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.pooling_nhwc_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @pooling_nhwc_max_unsigned(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @pooling_nhwc_min(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.pooling_nhwc_min {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @pooling_nhwc_min_unsigned(%a: tensor<2x6x6x3xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32> {
  %r = linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x6x3xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x2x3xi32>) -> tensor<2x3x2x3xi32>
  return %r : tensor<2x3x2x3xi32>
}
func.func @pooling_nchw_sum(%a: tensor<2x3x6x6xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x3x2xi32>) -> tensor<2x3x3x2xi32> {
  %r = linalg.pooling_nchw_sum {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x6x6xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x3x2xi32>) -> tensor<2x3x3x2xi32>
  return %r : tensor<2x3x3x2xi32>
}
func.func @pooling_nchw_max(%a: tensor<2x3x6x6xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3x3x2xi32>) -> tensor<2x3x3x2xi32> {
  %r = linalg.pooling_nchw_max {strides = dense<[2, 1]> : tensor<2xi64>, dilations = dense<[1, 2]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x6x6xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3x3x2xi32>) -> tensor<2x3x3x2xi32>
  return %r : tensor<2x3x3x2xi32>
}
func.func @pooling_ndhwc_sum(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3xi32>, %c: tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32> {
  %r = linalg.pooling_ndhwc_sum {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x4x6x4x3xi32>, tensor<2x2x3xi32>) outs(%c : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  return %r : tensor<2x2x3x2x3xi32>
}
func.func @pooling_ndhwc_max(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3xi32>, %c: tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32> {
  %r = linalg.pooling_ndhwc_max {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x4x6x4x3xi32>, tensor<2x2x3xi32>) outs(%c : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  return %r : tensor<2x2x3x2x3xi32>
}
func.func @pooling_ndhwc_min(%a: tensor<2x4x6x4x3xi32>, %b: tensor<2x2x3xi32>, %c: tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32> {
  %r = linalg.pooling_ndhwc_min {strides = dense<[1, 2, 1]> : tensor<3xi64>, dilations = dense<[2, 1, 1]> : tensor<3xi64>} ins(%a, %b : tensor<2x4x6x4x3xi32>, tensor<2x2x3xi32>) outs(%c : tensor<2x2x3x2x3xi32>) -> tensor<2x2x3x2x3xi32>
  return %r : tensor<2x2x3x2x3xi32>
}
