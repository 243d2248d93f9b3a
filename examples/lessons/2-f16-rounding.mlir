// Lesson 2: f16 rounding.
//
// An f16 has 11 significant bits, so above 2048 it holds only even numbers. A tie goes to the neighbour whose last
// bit is zero. The trace shows the bits wherever a result was rounded.
// TEST: run %s -e one_by_one --arg 2048.0 --trace
// SHOWS: = 2048.0 (0x6800, rounded from 2049.0)
// SHOWS: = 2048.0 (0x6800, rounded from 2049.0)

func.func @one_by_one(%x: f16) -> f16 {
  %one = arith.constant 1.0 : f16
  %first = arith.addf %x, %one : f16
  %second = arith.addf %first, %one : f16
  return %second : f16
}

// In f32 the same sum is exact, and only the last step rounds: here it has no need to. The two functions differ, so a
// pass may turn one into the other only if a fastmath flag allows it.
// TEST: run %s -e widened --arg 2048.0 --trace
// SHOWS: = 2049.0
// SHOWS: = 2050.0

func.func @widened(%x: f16) -> f16 {
  %one = arith.constant 1.0 : f32
  %wide = arith.extf %x : f16 to f32
  %first = arith.addf %wide, %one : f32
  %second = arith.addf %first, %one : f32
  %narrow = arith.truncf %second : f32 to f16
  return %narrow : f16
}
