// This driver folds x * 0 unless the module forbids it.
// RUN: spvfit run %s --device llvmpipe --global 3 -a -1,inf,2 | FileCheck %s
// RUN: spvfit run %s --on llvmpipe --global 3 -a -1,inf,2 | FileCheck %s --check-prefix FOLDED
// CHECK: p: -0 {{-?}}nan 0
// FOLDED: p: 0 0 0
kernel void k(global float *p) { p[get_global_id(0)] *= 0.0f; }
