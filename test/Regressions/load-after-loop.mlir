// PoCL 7.1 would repeat the load after the division's loop, and so after the store.
//
// REQUIRES: pocl
// RUN: spvfit run %s --target-env opencl2.2 --global 16 -a u256:iota:16 | FileCheck %s
// CHECK: : 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15{{$}}
gpu.module @m {
  gpu.func @k(%data: memref<16xi160>) kernel {
    %id = gpu.global_id x
    %before = memref.load %data[%id] : memref<16xi160>
    %zero = arith.constant 0 : i160
    memref.store %zero, %data[%id] : memref<16xi160>
    %low = arith.trunci %before : i160 to i12
    %dividend = arith.extsi %low : i12 to i160
    %divisor = arith.constant 297085865419181923371992162356603459298964504447 : i160
    %quotient = arith.divui %dividend, %divisor : i160
    %after = arith.addi %before, %quotient : i160
    memref.store %after, %data[%id] : memref<16xi160>
    gpu.return
  }
}
