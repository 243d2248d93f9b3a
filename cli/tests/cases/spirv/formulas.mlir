// Values worked out from the formulas of the SPIR-V and GLSL.std.450 specifications.

// TEST: run %s --opt mlir-opt-22 -e remainders --arg [7,-7,7,-7] --arg [3,3,-3,-3]
// SHOWS: [1, -1, 1, -1]
// SHOWS: [1, 2, -2, -1]
// SHOWS: [1.0, 2.0, -2.0, -1.0]
func.func @remainders(%a: vector<4xi32>, %b: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>, vector<4xf32>) {
  %0 = spirv.SRem %a, %b : vector<4xi32>
  %1 = spirv.SMod %a, %b : vector<4xi32>
  %x = spirv.ConvertSToF %a : vector<4xi32> to vector<4xf32>
  %y = spirv.ConvertSToF %b : vector<4xi32> to vector<4xf32>
  %2 = spirv.FMod %x, %y : vector<4xf32>
  return %0, %1, %2 : vector<4xi32>, vector<4xi32>, vector<4xf32>
}

// TEST: run %s --opt mlir-opt-22 -e halves --arg 2 --arg -1
// SHOWS: (1, 1)
// SHOWS: (3, 1)
// SHOWS: (-2, -1)
// SHOWS: (-2, 1)
!pair = !spirv.struct<(i32, i32)>
func.func @halves(%a: i32, %b: i32) -> (!pair, !pair, !pair, !pair) {
  %0 = spirv.IAddCarry %a, %b : !pair
  %1 = spirv.ISubBorrow %a, %b : !pair
  %2 = spirv.SMulExtended %a, %b : !pair
  %3 = spirv.UMulExtended %a, %b : !pair
  return %0, %1, %2, %3 : !pair, !pair, !pair, !pair
}

// TEST: run %s --opt mlir-opt-22 -e insert_field --arg 4 --arg 2
// SHOWS: 49
// TEST: run %s --opt mlir-opt-22 -e insert_field --arg 0 --arg 32
// SHOWS: 255
// TEST: run %s --opt mlir-opt-22 -e insert_field --arg 31 --arg 2
// SHOWS: undef
func.func @insert_field(%offset: i32, %count: i32) -> i32 {
  %base = spirv.Constant 1 : i32
  %bits = spirv.Constant 255 : i32
  %0 = spirv.BitFieldInsert %base, %bits, %offset, %count : i32, i32, i32
  return %0 : i32
}

// TEST: run %s --opt mlir-opt-22 -e find_bits --arg [0,-1,12,-8]
// SHOWS: [-1, 0, 2, 3]
// SHOWS: [-1, 31, 3, 31]
// SHOWS: [-1, -1, 3, 2]
// SHOWS: [0, -1, 1, -1]
func.func @find_bits(%a: vector<4xi32>) -> (vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>) {
  %0 = spirv.GL.FindILsb %a : vector<4xi32>
  %1 = spirv.GL.FindUMsb %a : vector<4xi32>
  %2 = spirv.GL.FindSMsb %a : vector<4xi32>
  %3 = spirv.GL.SSign %a : vector<4xi32>
  return %0, %1, %2, %3 : vector<4xi32>, vector<4xi32>, vector<4xi32>, vector<4xi32>
}

// TEST: run %s --opt mlir-opt-22 -e power --arg 2.0 --arg 3.0
// SHOWS: 8.0
// TEST: run %s --opt mlir-opt-22 -e power --arg -2.0 --arg 3.0
// SHOWS: undef
func.func @power(%x: f32, %y: f32) -> f32 {
  %0 = spirv.GL.Pow %x, %y : f32
  return %0 : f32
}

// TEST: run %s --opt mlir-opt-22 -e geometry --arg [2.0,3.0,6.0] --arg [0.0,1.0,0.0]
// SHOWS: 7.0
// SHOWS: [-6.0, 0.0, 2.0]
// SHOWS: [2.0, -3.0, 6.0]
// SHOWS: [2.0, 1.0, 6.0]
func.func @geometry(%v: vector<3xf32>, %n: vector<3xf32>) -> (f32, vector<3xf32>, vector<3xf32>, vector<3xf32>) {
  %0 = spirv.GL.Length %v : vector<3xf32> -> f32
  %1 = spirv.GL.Cross %v, %n : vector<3xf32>
  %2 = spirv.GL.Reflect %v, %n : vector<3xf32>
  %3 = spirv.GL.FMix %v : vector<3xf32>, %n : vector<3xf32>, %n : vector<3xf32> -> vector<3xf32>
  return %0, %1, %2, %3 : f32, vector<3xf32>, vector<3xf32>, vector<3xf32>
}

// TEST: run %s --opt mlir-opt-22 -e packing --arg [1.0,-2.0] --arg [1.0,-3.0,0.25,0.0] --arg 12.0
// SHOWS: -1073726464
// SHOWS: [1.0, -2.0]
// SHOWS: 2130303
// SHOWS: (0.75, 4)
// SHOWS: 1.5
func.func @packing(%two: vector<2xf32>, %four: vector<4xf32>, %x: f32) -> (i32, vector<2xf32>, i32, !spirv.struct<(f32, i32)>, f32) {
  %power = spirv.Constant -3 : i32
  %0 = spirv.GL.PackHalf2x16 %two : vector<2xf32> -> i32
  %1 = spirv.GL.UnpackHalf2x16 %0 : i32 -> vector<2xf32>
  %2 = spirv.GL.PackSnorm4x8 %four : vector<4xf32> -> i32
  %3 = spirv.GL.FrexpStruct %x : f32 -> !spirv.struct<(f32, i32)>
  %4 = spirv.GL.Ldexp %x : f32, %power : i32 -> f32
  return %0, %1, %2, %3, %4 : i32, vector<2xf32>, i32, !spirv.struct<(f32, i32)>, f32
}

// The bytes are -1 (or 255) and 2.
// TEST: run %s --opt mlir-opt-22 -e dots --arg 767 --arg 2147483645
// SHOWS: 5
// SHOWS: 65029
// SHOWS: -251
// SHOWS: 2147483647
func.func @dots(%bytes: i32, %start: i32) -> (i32, i32, i32, i32) {
  %0 = spirv.SDot %bytes, %bytes, <PackedVectorFormat4x8Bit> : i32 -> i32
  %1 = spirv.UDot %bytes, %bytes, <PackedVectorFormat4x8Bit> : i32 -> i32
  %2 = spirv.SUDot %bytes, %bytes, <PackedVectorFormat4x8Bit> : i32 -> i32
  %3 = spirv.SDotAccSat %bytes, %bytes, %start, <PackedVectorFormat4x8Bit> : i32 -> i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// TEST: run %s --opt mlir-opt-22 -e matrices --arg [1.0,2.0,3.0] --arg [4.0,5.0,6.0] --arg [1.0,10.0]
// SHOWS: [41.0, 52.0, 63.0]
// SHOWS: [14.0, 32.0]
// SHOWS: [32.0, 77.0]
!tall = !spirv.matrix<2 x vector<3xf32>>
!wide = !spirv.matrix<3 x vector<2xf32>>
func.func @matrices(%a: vector<3xf32>, %b: vector<3xf32>, %v: vector<2xf32>) -> (vector<3xf32>, vector<2xf32>, vector<2xf32>) {
  %m = spirv.CompositeConstruct %a, %b : (vector<3xf32>, vector<3xf32>) -> !tall
  %0 = spirv.MatrixTimesVector %m, %v : !tall, vector<2xf32> -> vector<3xf32>
  %1 = spirv.VectorTimesMatrix %a, %m : vector<3xf32>, !tall -> vector<2xf32>
  %t = spirv.Transpose %m : !tall -> !wide
  %square = spirv.MatrixTimesMatrix %t, %m : !wide, !tall -> !spirv.matrix<2 x vector<2xf32>>
  %2 = spirv.CompositeExtract %square[1 : i32] : !spirv.matrix<2 x vector<2xf32>>
  return %0, %1, %2 : vector<3xf32>, vector<2xf32>, vector<2xf32>
}
