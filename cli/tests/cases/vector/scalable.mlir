// TEST: run %s --opt mlir-opt-22 -e tail --vscale 4
// SHOWS: [0, 1, 2, 3, 4, 5, 0, 1]
// TEST: check %s --opt mlir-opt-22 -e sum --inputs 50 -- --convert-vector-to-llvm
// SHOWS: at vscale 1, 2, 4
// SHOWS: verdict: agree
// TEST: diff %s scalable.after.mlir --opt mlir-opt-22 -e lanes
// EXIT: 1
// SHOWS: (at vscale 4)
// SHOWS: -e lanes --vscale 4
// TEST: diff %s scalable.after.mlir --opt mlir-opt-22 -e lanes --vscale 2
// SHOWS: verdict: agree
func.func @tail() -> vector<[2]xindex> {
  %all = vector.step : vector<[2]xindex>
  %part = vector.step : vector<2xindex>
  %patched = vector.scalable.insert %part, %all[6] : vector<2xindex> into vector<[2]xindex>
  return %patched : vector<[2]xindex>
}

func.func @sum(%v: vector<[4]xi32>, %mask: vector<[4]xi1>) -> i32 {
  %sum = vector.mask %mask { vector.reduction <add>, %v : vector<[4]xi32> into i32 } : vector<[4]xi1> -> i32
  return %sum : i32
}

func.func @lanes() -> vector<[4]xi1> {
  %all = vector.constant_mask [4] : vector<[4]xi1>
  return %all : vector<[4]xi1>
}
