// RUN: spvfit run %s --on swiftshader --global 2 --local 2 --offset 4294967295 --index-width 64 \
// RUN:   -a 0,0 | FileCheck %s
// CHECK: out: 4294967295 4294967296
kernel void k(global ulong *out) { out[get_local_id(0)] = get_global_id(0); }
