// Lesson 1: poison and undefined behaviour.
//
// A shift by the whole width has no answer. That is not yet an error: the result is poison, a value that spreads to
// whatever is computed from it. The trace names the operation that made it.
// TEST: run %s -e half_bit --arg 8 --trace
// SHOWS: = poison
// SHOWS: = poison (from arith.shli on line 12)

func.func @half_bit(%amount: i8) -> i8 {
  %one = arith.constant 1 : i8
  %two = arith.constant 2 : i8
  %bit = arith.shli %one, %amount : i8
  %half = arith.divui %bit, %two : i8
  return %half : i8
}

// Poison that is not chosen does no harm. This is why a compiler may compute both sides of a `select` early.
// TEST: run %s -e guarded --arg 8 --trace
// SHOWS: = poison
// SHOWS: = 0

func.func @guarded(%amount: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %width = arith.constant 8 : i8
  %half = call @half_bit(%amount) : (i8) -> i8
  %fits = arith.cmpi ult, %amount, %width : i8
  %safe = arith.select %fits, %half, %zero : i8
  return %safe : i8
}

// Branching on poison is undefined behaviour. From there on the program means nothing, so the run stops.
// TEST: run %s -e branches --arg 8
// EXIT: 1
// SHOWS: undefined behaviour: the condition is poison
// SHOWS: the poison was made here

func.func @branches(%amount: i8) {
  %zero = arith.constant 0 : i8
  %half = call @half_bit(%amount) : (i8) -> i8
  %is_zero = arith.cmpi eq, %half, %zero : i8
  scf.if %is_zero {
    vector.print %amount : i8
  }
  return
}

// Each operation's rules are one command away.
// TEST: explain arith.shli
// SHOWS: poison: If the amount is not below the width
