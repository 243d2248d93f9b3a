// The target of scalable.mlir. It is right only while `vscale` is at most 2.
func.func @lanes() -> vector<[4]xi1> {
  %c8 = arith.constant 8 : index
  %all = vector.create_mask %c8 : vector<[4]xi1>
  return %all : vector<[4]xi1>
}
