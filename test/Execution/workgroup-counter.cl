// A 64-bit counter in workgroup memory needs no Int64Atomics, if barriers keep its updates apart
// from the other accesses.

// RUN: spvfit run %s --on swiftshader --global 128 --local 64 -a zeros:2 | FileCheck %s
// RUN: spvfit run %s --on swiftshader -O0 --global 128 --local 64 -a zeros:2 | FileCheck %s
// RUN: spvfit run %s --on llvmpipe %native --global 128 --local 64 -a zeros:2 | FileCheck %s
// CHECK: sums: 6048000000001 18336000000001

// RUN: %refused spvfit %s -DEARLY | FileCheck %s --check-prefix EARLY
// EARLY: error: {{.*}}with no workgroup barrier between that and an update
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void sum(global ulong *sums) {
  local ulong counter;
  if (get_local_id(0) == 0)
    counter = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_add(&counter, get_global_id(0) * 3000000000ul);
#ifndef EARLY
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (get_local_id(0) == 63)
    sums[get_group_id(0)] = counter;
}
