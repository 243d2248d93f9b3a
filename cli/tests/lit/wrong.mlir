// RUN: mlir-opt %s -canonicalize | FileCheck %s
func.func @low_byte(%x: index) -> index {
  %a = arith.index_cast %x : index to i8
  %b = arith.index_cast %a : i8 to index
  return %b : index
}
