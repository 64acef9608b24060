// What is known of a loop's counter, its alignment and its range, says nothing of what it carries.
// RUN: spvfit run %s --on swiftshader --global 1 -a i32:0x107 -a i64:zeros:2 | FileCheck %s
// CHECK: 1: 526 2052

gpu.module @m {
  gpu.func @k(%given: memref<1xi32>, %out: memref<2xi64>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %first = arith.constant 0 : i32
    %end = arith.constant 8 : i32
    %step = arith.constant 4 : i32
    %zero = arith.constant 0 : i64
    %start = memref.load %given[%c0] : memref<1xi32>
    %last, %sum, %counted = scf.for %i = %first to %end step %step
        iter_args(%carried = %start, %before = %zero, %counts = %zero) -> (i32, i64, i64) : i32 {
      %low = arith.trunci %carried : i32 to i9
      %wide = arith.extui %low : i9 to i64
      %after = arith.addi %before, %wide : i64
      %own = arith.extui %i : i32 to i64
      %factor = arith.constant 513 : i64
      %product = arith.muli %own, %factor : i64
      %more = arith.addi %counts, %product : i64
      %bit = arith.constant 0x1000 : i32
      %next = arith.addi %carried, %bit : i32
      scf.yield %next, %after, %more : i32, i64, i64
    }
    memref.store %sum, %out[%c0] : memref<2xi64>
    memref.store %counted, %out[%c1] : memref<2xi64>
    gpu.return
  }
}
