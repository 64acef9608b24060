// lavapipe flushes subnormal doubles, so these are done in software. That must hold when the
// pointer may be either of two, too.
//
// RUN: spvfit run %s --on llvmpipe --capabilities Float64 --global 2 -a -1e-310,-1e-310 \
// RUN:   -a zeros:2 -a zeros:2 | FileCheck %s
// CHECK: x: 0.9999999999999999 0.9999999999999999
// CHECK: even: -1 0
// CHECK: odd: 0 -1

kernel void k(global double *x, global double *even, global double *odd) {
  size_t i = get_global_id(0);
  x[i] = fract(x[i], i % 2 == 0 ? even + i : odd + i);
}
