// RUN: mlir-opt %s -split-input-file -verify-diagnostics -pass-pipeline='builtin.module(func.func(cse))' \
// RUN:   | mlir-opt -convert-arith-to-llvm | FileCheck %s
func.func @twice(%x: i8) -> i8 {
  %a = arith.addi %x, %x : i8
  %b = arith.addi %x, %x : i8
  %r = arith.muli %a, %b : i8
  return %r : i8
}

// -----

// expected-error @+1 {{use of undeclared SSA value name}}
func.func @broken() -> i8 { return %x : i8 }
