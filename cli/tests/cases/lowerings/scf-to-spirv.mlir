// TEST: check %s --opt builtin -- --convert-scf-to-spirv
// SHOWS: verdict: agree (builtin)
!buffer = memref<3x4xi32, #spirv.storage_class<StorageBuffer>>
func.func @maybe_empty(%from: i8, %to: i8) -> i8 {
  %step = arith.constant 50 : i8
  %r = scf.for %i = %from to %to step %step iter_args(%sum = %to) -> i8 : i8 {
    %s = arith.addi %sum, %i : i8
    scf.yield %s : i8
  }
  return %r : i8
}
func.func @halvings(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %r:2 = scf.while (%v = %x, %n = %zero) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi ugt, %v, %one : i32
    scf.condition(%more) %n, %v : i32, i32
  } do {
  ^bb0(%n: i32, %v: i32):
    %half = arith.shrui %v, %one : i32
    %m = arith.addi %n, %one : i32
    scf.yield %half, %m : i32, i32
  }
  return %r#0 : i32
}
func.func @rows(%a: !buffer, %b: !buffer, %first: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %target = scf.if %first -> !buffer {
    scf.yield %a : !buffer
  } else {
    scf.yield %b : !buffer
  }
  scf.for %i = %c0 to %c3 step %c1 {
    %j = scf.index_switch %i -> index
    case 0 { scf.yield %c3 : index }
    case 2 { scf.yield %c0 : index }
    default { scf.yield %i : index }
    %x = memref.load %a[%i, %j] : !buffer
    memref.store %x, %target[%i, %c1] : !buffer
  }
  return
}
func.func @index_vector_in_a_map(%in: tensor<2xf32>, %k: index) -> tensor<2xf32> {
  %r = linalg.map ins(%in : tensor<2xf32>) outs(%in : tensor<2xf32>) (%x: f32, %old: f32) {
    %y = scf.index_switch %k -> f32
    case 1 { scf.yield %x : f32 }
    default {
      %lanes = vector.broadcast %k : index to vector<13xindex>
      %n = arith.negf %x : f32
      scf.yield %n : f32
    }
    linalg.yield %y : f32
  }
  return %r : tensor<2xf32>
}
