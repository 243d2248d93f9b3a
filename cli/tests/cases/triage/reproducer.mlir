// TEST: triage %s --opt mlir-opt-16 --opt mlir-opt-22
// EXIT: 1
// SHOWS: finding: crash in --convert-vector-to-scf
// SHOWS: signature: LLVM ERROR: Building op `tensor.extract`
// SHOWS: input: well formed
// SHOWS: meaning: defined on some input
// SHOWS: history: fixed in mlir-opt-22
// SHOWS: before the pass:
// TEST: triage %s --opt mlir-opt-16 --format markdown
// EXIT: 1
// SHOWS: | `mlir-opt-16` | `crash` | `convert-vector-to-scf` |
// SHOWS: ````mlir
// TEST: reduce %s -o - --opt mlir-opt-16
// SHOWS: '--pass-pipeline=builtin.module(convert-vector-to-scf)'
// SHOWS: operations to 4
// A fence in the program stays inside the report's own: ```
func.func @spread(%cell: tensor<i16>, %a: i16, %b: i16) -> vector<1xi16> {
  %sum = arith.addi %a, %b : i16
  %lanes = vector.transfer_read %cell[], %sum {permutation_map = affine_map<() -> (0)>} : tensor<i16>, vector<1xi16>
  %squares = arith.muli %lanes, %lanes : vector<1xi16>
  return %squares : vector<1xi16>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(cse, convert-vector-to-scf{target-rank=1}, canonicalize)",
      disable_threading: false,
      verify_each: true
    }
  }
#-}
