// The lowering in after.mlir always rounds down. With no definitions, nobody can tell.
// TEST: diff %s after.mlir --opt mlir-opt-22
// EXIT: 3
// SHOWS: the unknown operation `dsp.average` could explain
// TEST: diff %s after.mlir --opt mlir-opt-22 --define definitions.mlir
// EXIT: 1
// SHOWS: changes the meaning of @up
// SHOWS: expected 1, got 0
// SHOWS: agree      @down: 65536 inputs compared
func.func @down(%a: i8, %b: i8) -> i8 {
  %r = "dsp.average"(%a, %b) {round = "down"} : (i8, i8) -> i8
  return %r : i8
}
func.func @up(%a: i8, %b: i8) -> i8 {
  %r = "dsp.average"(%a, %b) {round = "up"} : (i8, i8) -> i8
  return %r : i8
}
