// A 64-bit counter in workgroup memory needs no Int64Atomics, if barriers keep its updates apart
// from the other accesses.

// RUN: spvfit run %s --on swiftshader --global 128 --local 64 -a zeros:2 | FileCheck %s
// RUN: spvfit run %s --on swiftshader -O0 --global 128 --local 64 -a zeros:2 | FileCheck %s
// RUN: spvfit run %s --on llvmpipe %native --global 128 --local 64 -a zeros:2 | FileCheck %s
// CHECK: sums: 6048000000001 18336000000001

// RUN: %refused spvfit %s -DEARLY | FileCheck %s --check-prefix EARLY
// EARLY: error: {{.*}}with no workgroup barrier between that and an update

// No barrier makes any other atomic safe to split.
// RUN: %refused spvfit %s '-DATOMIC(p, x)=atom_cmpxchg(p, 1, x)' | FileCheck %s --check-prefix OTHER
// RUN: %refused spvfit %s -cl-std=CL2.0 '-DATOMIC(p, x)=atomic_store((local atomic_ulong *)p, x)' \
// RUN:   | FileCheck %s --check-prefix OTHER
// OTHER: error: {{.*}}32-bit atomics would not be exact: it is no update
#ifndef ATOMIC
#define ATOMIC atom_add
#endif
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

kernel void sum(global ulong *sums) {
  local ulong counter;
  if (get_local_id(0) == 0)
    counter = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  ATOMIC(&counter, get_global_id(0) * 3000000000ul);
#ifndef EARLY
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  if (get_local_id(0) == 63)
    sums[get_group_id(0)] = counter;
}
