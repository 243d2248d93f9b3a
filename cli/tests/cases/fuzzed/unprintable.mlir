// What could not be printed and read back is refused.
// TEST: opt %s --split-input-file
// EXIT: 2
// SHOWS: expected the name of a case
// SHOWS: needs a result
// SHOWS: needs one region
// SHOWS: needs a word for each of its `iterator_types`
// SHOWS: `func.func` needs one region
spirv.func @f() "No[ne" {
  spirv.Return
}

// -----
"builtin.unrealized_conversion_cast"() : () -> ()

// -----
"builtin.module"() ({ ^bb0: }, { ^bb0: }) : () -> ()

// -----
func.func @f(%m: memref<2xi8>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel>"]} outs(%m : memref<2xi8>) {
  ^bb0(%x: i8):
    linalg.yield %x : i8
  }
  return
}

// -----
"func.func"() <{function_type = () -> (), sym_name = "f"}> ({ "func.return"() : () -> () }, {}) : () -> ()
