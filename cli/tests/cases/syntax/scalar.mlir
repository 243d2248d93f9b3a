// TEST: opt %s
// SHOWS: scf.for unsigned %
// SHOWS: affine.for
// SHOWS: cf.switch
memref.global "private" constant @table : memref<2xi32> = dense<[3, -4]> {alignment = 8 : i64}
memref.global @scratch : memref<2xf32> = uninitialized
func.func private @declared(i32 {llvm.signext}, f32) -> (i32 {llvm.zeroext})

func.func @arithmetic(%a: i32, %x: f32, %v: vector<2xf32>, %z: complex<f32>) -> i32 {
  %sum = arith.addi %a, %a overflow<nsw> : i32
  %low, %high = arith.mulsi_extended %a, %sum : i32
  %quotient = arith.divsi %low, %high exact : i32
  %half = arith.truncf %x toward_zero : f32 to f16
  %less = arith.cmpf ult, %v, %v fastmath<fast> : vector<2xf32>
  %lanes = arith.select %less, %v, %v : vector<2xi1>, vector<2xf32>
  %power = math.fpowi %x, %a : f32, i32
  %real = complex.re %z : complex<f32>
  %two = index.constant 2
  %same = index.cmp sle(%two, %two)
  %poison = ub.poison : i32
  %either = arith.select %same, %quotient, %poison : i32
  %called = call @declared(%either, %real) : (i32, f32) -> i32
  return %called : i32
}

func.func @loops(%n: index, %a: i32, %c: i1, %x: f32) {
  %0 = scf.for unsigned %i = %a to %a step %a iter_args(%sum = %x) -> f32 : i32 {
    scf.yield %sum : f32
  }
  scf.if %c {
  }
  %1 = scf.while (%k = %a) : (i32) -> i32 {
    scf.condition(%c) %k : i32
  } do {
  ^body(%k: i32):
    scf.yield %k : i32
  }
  %2 = scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^pair(%left: f32, %right: f32):
      scf.reduce.return %right : f32
    }
  }
  scf.forall (%i, %j) in (%n, 4) {
  }
  scf.forall (%i) = (1) to (%n) step (2) {
  }
  %3 = scf.index_switch %n -> i32
  case 2 { scf.yield %a : i32 }
  default { scf.yield %1 : i32 }
  return
}

func.func @affine(%n: index, %m: memref<?x8xf32>, %x: f32) {
  affine.for %i = max affine_map<()[s0] -> (0, s0)>()[%n] to %n step 2 {
    affine.if affine_set<(d0) : (d0 - 1 >= 0)>(%i) {
      affine.store %x, %m[%i + symbol(%n), %i mod 8] : memref<?x8xf32>
    }
  }
  %0 = affine.parallel (%i, %j) = (0, 1) to (min(symbol(%n), 9), 8) step (1, 2) reduce ("maximumf") -> f32 {
    %y = affine.load %m[%j, %i] : memref<?x8xf32>
    affine.yield %y : f32
  }
  %1 = affine.linearize_index disjoint [%n, %n] by (%n, 4) : index
  %2 = memref.atomic_rmw minimumf %x, %m[%n, %1] : (f32, memref<?x8xf32>) -> f32
  %3 = memref.subview %m[%n, 0] [2, 8] [1, 1] : memref<?x8xf32> to memref<2x8xf32, strided<[8, 1], offset: ?>>
  return
}

func.func @branches(%a: i32, %c: i1) -> i32 {
  cf.switch %a : i32, [default: ^test, -1: ^end(%a : i32), 7: ^test]
^test:
  cf.assert %c, "a \22quoted\22 reason"
  cf.cond_br %c, ^end(%a : i32), ^test
^end(%result: i32):
  return %result : i32
}

llvm.mlir.global internal constant @format("%d\00")
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.func internal @lowered(%p: !llvm.ptr, %s: !llvm.struct<(i32,!llvm.array<2 x f32>)>, %a: i32) -> f32 {
  %0 = llvm.add %a, %a overflow<nsw, nuw> : i32
  %1 = llvm.getelementptr inbounds %p[%0, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.array<4 x i32>
  %2 = llvm.load volatile %1 atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  %3 = llvm.icmp "uge" %2, %a : i32
  %4 = llvm.call @printf(%p, %2) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
  %5 = llvm.call %p(%4) : !llvm.ptr, (i32) -> i32
  %6 = llvm.cmpxchg %p, %4, %5 acq_rel monotonic : !llvm.ptr, i32
  %7 = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
  llvm.return %7 : f32
}
