// What could not be printed and read back is refused.
// TEST: opt %s --split-input-file
// EXIT: 2
// SHOWS: expected the name of a case
// SHOWS: needs a result
// SHOWS: needs one region
spirv.func @f() "No[ne" {
  spirv.Return
}

// -----
"builtin.unrealized_conversion_cast"() : () -> ()

// -----
"builtin.module"() ({ ^bb0: }, { ^bb0: }) : () -> ()
