// TEST: run %s --opt mlir-opt-22
// JIT: --convert-spirv-to-llvm
func.func @integers(%a: i32, %b: i32) {
  %three = spirv.Constant 3 : i8
  %five = spirv.Constant 5 : i32
  %0 = spirv.IAdd %a, %b : i32
  %1 = spirv.ISub %a, %b : i32
  %2 = spirv.IMul %a, %b : i32
  %3 = spirv.SDiv %a, %b : i32
  %4 = spirv.UDiv %a, %b : i32
  %5 = spirv.SRem %a, %b : i32
  %6 = spirv.UMod %a, %b : i32
  %7 = spirv.Not %a : i32
  %8 = spirv.BitCount %a : i32
  %9 = spirv.BitReverse %a : i32
  %10 = spirv.ShiftLeftLogical %a, %three : i32, i8
  %11 = spirv.ShiftRightLogical %a, %three : i32, i8
  %12 = spirv.ShiftRightArithmetic %a, %three : i32, i8
  %13 = spirv.BitFieldSExtract %a, %three, %five : i32, i8, i32
  %14 = spirv.BitFieldUExtract %a, %three, %five : i32, i8, i32
  %15 = spirv.GL.SMax %a, %b : i32
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15 : vector<16xi32>
  vector.print %all : vector<16xi32>
  %c0 = spirv.SLessThan %a, %b : i32
  %c1 = spirv.SGreaterThanEqual %a, %b : i32
  %c2 = spirv.ULessThanEqual %a, %b : i32
  %c3 = spirv.UGreaterThan %a, %b : i32
  %c4 = spirv.LogicalNot %c0 : i1
  %c5 = spirv.LogicalNotEqual %c0, %c2 : i1
  %flags = vector.from_elements %c0, %c1, %c2, %c3, %c4, %c5 : vector<6xi1>
  vector.print %flags : vector<6xi1>
  %signed = spirv.SConvert %a : i32 to i64
  %unsigned = spirv.UConvert %a : i32 to i64
  %halves = spirv.Bitcast %a : i32 to vector<2xi16>
  %float = spirv.ConvertUToF %a : i32 to f32
  vector.print %signed : i64
  vector.print %unsigned : i64
  vector.print %halves : vector<2xi16>
  vector.print %float : f32
  return
}

func.func @floats(%x: f32, %y: f32) {
  %0 = spirv.FSub %x, %y : f32
  %1 = spirv.FDiv %x, %y : f32
  %2 = spirv.FRem %x, %y : f32
  %3 = spirv.FNegate %x : f32
  %4 = spirv.GL.Floor %x : f32
  %5 = spirv.GL.Ceil %x : f32
  %6 = spirv.GL.FMin %x, %y : f32
  %7 = spirv.GL.Sqrt %y : f32
  %all = vector.from_elements %0, %1, %2, %3, %4, %5, %6, %7 : vector<8xf32>
  vector.print %all : vector<8xf32>
  %ordered = spirv.FOrdNotEqual %x, %7 : f32
  %unordered = spirv.FUnordLessThan %x, %7 : f32
  %whole = spirv.ConvertFToS %x : f32 to i32
  vector.print %ordered : i1
  vector.print %unordered : i1
  vector.print %whole : i32
  return
}

func.func @main() {
  %a = arith.constant -1000000093 : i32
  %b = arith.constant 77 : i32
  call @integers(%a, %b) : (i32, i32) -> ()
  call @integers(%b, %a) : (i32, i32) -> ()
  call @integers(%b, %b) : (i32, i32) -> ()
  %x = arith.constant -7.75 : f32
  %y = arith.constant 2.25 : f32
  call @floats(%x, %y) : (f32, f32) -> ()
  call @floats(%y, %x) : (f32, f32) -> ()
  return
}
