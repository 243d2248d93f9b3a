// Our TOSA against MLIR's lowering of it, which runs on other code of ours.

// TEST: check %s --opt mlir-opt-22 --inputs 60 -- "--pass-pipeline=builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor))"
// SHOWS: verdict: agree
!bytes = tensor<1x4x5x2xi8>
!byte = tensor<1xi8>
func.func @quantised(%x: !bytes, %w: tensor<3x2x2x2xi8>, %d: tensor<2x1x2x2xi8>) -> (tensor<1x2x4x3xi8>, tensor<1x3x5x4xi32>, tensor<1x2x5x2xi8>, tensor<1x4x2x2xi8>, !bytes) {
  %zp = "tosa.const"() {values = dense<-3> : !byte} : () -> !byte
  %other = "tosa.const"() {values = dense<5> : !byte} : () -> !byte
  %bias = "tosa.const"() {values = dense<7> : tensor<1xi32>} : () -> tensor<1xi32>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %scales = "tosa.const"() {values = dense<[1073741824, 1500000000, 2000000001]> : tensor<3xi32>} : () -> tensor<3xi32>
  %shifts = "tosa.const"() {values = dense<[31, 36, 39]> : tensor<3xi8>} : () -> tensor<3xi8>
  %conv = tosa.conv2d %x, %w, %bias, %zp, %other {acc_type = i32, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 2, 1>, dilation = array<i64: 1, 2>} : (!bytes, tensor<3x2x2x2xi8>, tensor<1xi32>, !byte, !byte) -> tensor<1x2x4x3xi32>
  %scaled = tosa.rescale %conv, %scales, %shifts, %none, %zp {scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = true, input_unsigned = false, output_unsigned = false} : (tensor<1x2x4x3xi32>, tensor<3xi32>, tensor<3xi8>, tensor<1xi32>, !byte) -> tensor<1x2x4x3xi8>
  %depthwise = tosa.depthwise_conv2d %x, %d, %bias, %zp, %other {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>} : (!bytes, tensor<2x1x2x2xi8>, tensor<1xi32>, !byte, !byte) -> tensor<1x3x5x4xi32>
  %mean = tosa.avg_pool2d %x, %zp, %other {acc_type = i32, kernel = array<i64: 2, 3>, stride = array<i64: 2, 1>, pad = array<i64: 0, 0, 1, 1>} : (!bytes, !byte, !byte) -> tensor<1x2x5x2xi8>
  %most = tosa.max_pool2d %x {kernel = array<i64: 2, 3>, stride = array<i64: 1, 2>, pad = array<i64: 1, 0, 0, 0>} : (!bytes) -> tensor<1x4x2x2xi8>
  %negated = tosa.negate %x, %zp, %other : (!bytes, !byte, !byte) -> !bytes
  return %scaled, %depthwise, %mean, %most, %negated : tensor<1x2x4x3xi8>, tensor<1x3x5x4xi32>, tensor<1x2x5x2xi8>, tensor<1x4x2x2xi8>, !bytes
}

func.func @resized(%x: !bytes) -> (tensor<1x8x7x2xi32>, tensor<1x8x7x2xi8>) {
  %scale = tosa.const_shape {values = dense<[4, 2, 3, 2]> : tensor<4xindex>} : () -> !tosa.shape<4>
  %offset = tosa.const_shape {values = dense<[1, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %border = tosa.const_shape {values = dense<[3, 0]> : tensor<2xindex>} : () -> !tosa.shape<2>
  %blend = tosa.resize %x, %scale, %offset, %border {mode = BILINEAR} : (!bytes, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x8x7x2xi32>
  %near = tosa.resize %x, %scale, %offset, %border {mode = NEAREST_NEIGHBOR} : (!bytes, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<1x8x7x2xi8>
  return %blend, %near : tensor<1x8x7x2xi32>, tensor<1x8x7x2xi8>
}

func.func @looked_up(%a: tensor<4xi8>, %bytes: tensor<256xi8>, %b: tensor<4xi16>, %steps: tensor<513xi16>) -> (tensor<4xi8>, tensor<4xi32>) {
  %direct = tosa.table %a, %bytes : (tensor<4xi8>, tensor<256xi8>) -> tensor<4xi8>
  %between = tosa.table %b, %steps : (tensor<4xi16>, tensor<513xi16>) -> tensor<4xi32>
  return %direct, %between : tensor<4xi8>, tensor<4xi32>
}

!image = tensor<1x2x4xf32>
func.func @spectra(%re: !image, %im: !image) -> (!image, !image, tensor<1x2x3xf32>, tensor<1x2x3xf32>) {
  %a, %b = tosa.fft2d %re, %im {inverse = true} : (!image, !image) -> (!image, !image)
  %c, %d = tosa.rfft2d %re : (!image) -> (tensor<1x2x3xf32>, tensor<1x2x3xf32>)
  return %a, %b, %c, %d : !image, !image, tensor<1x2x3xf32>, tensor<1x2x3xf32>
}

func.func @floats(%x: !image, %y: tensor<1x1x4xf32>) -> (!image, !image, !image, tensor<1x2x1xf32>, tensor<1x2x4xi16>) {
  %soft = tosa.sigmoid %x : (!image) -> !image
  %larger = tosa.maximum %x, %y {nan_mode = IGNORE} : (!image, tensor<1x1x4xf32>) -> !image
  %limited = tosa.clamp %x {min_val = 0.0 : f32, max_val = 6.0 : f32} : (!image) -> !image
  %sum = tosa.reduce_sum %x {axis = 2 : i32} : (!image) -> tensor<1x2x1xf32>
  %whole = tosa.cast %x : (!image) -> tensor<1x2x4xi16>
  return %soft, %larger, %limited, %sum, %whole : !image, !image, !image, tensor<1x2x1xf32>, tensor<1x2x4xi16>
}
