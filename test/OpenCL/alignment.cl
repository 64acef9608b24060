// LLVM's back end would write an alignment of 128 as -128.
//
// REQUIRES: pocl
// RUN: spvfit run %s --target-env opencl2.2 --global 1 -a 9,9 | FileCheck %s
// CHECK: out: 0 7
kernel void k(global int *out) {
  volatile char before = 1;
  volatile int aligned __attribute__((aligned(256))) = 7;
  volatile uintptr_t address = (uintptr_t)&aligned;
  out[0] = address % 256 * before;
  out[1] = aligned;
}
