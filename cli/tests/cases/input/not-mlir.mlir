// TEST: run %s
// EXIT: 2
// SHOWS: expected an operation
// SHOWS: not-mlir.mlir:13:1
// TEST: check %s --opt mlir-opt-22 --format json -- --cse
// EXIT: 2
// SHOWS: not-mlir.mlir:13:1
// SHOWS: "verdict":"invalid-input"
// TEST: diff %s %s --opt mlir-opt-22
// EXIT: 2
// SHOWS: not-mlir.mlir:13:1

<html>
