// RUN: mlir-opt %s -no-such-pass
func.func @f() { return }
