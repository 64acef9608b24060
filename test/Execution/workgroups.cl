// Work-item functions, workgroup memory, barriers and OpenCL's atomics.

// RUN: spvfit run %s --on swiftshader --kernel ids --global 4,6 --local 2,3 -a zeros:10 -a 1 | FileCheck %s --check-prefix=IDS
// RUN: spvfit run %s --on swiftshader --kernel ids --global 4,6 --local 2,3 -a zeros:10 -a 1 --index-width 64 | FileCheck %s --check-prefix=IDS
// IDS: out: 2 4 1 1 3 2 6 0 1 0
kernel void ids(global ulong *out, uint axis) {
  if (get_global_id(0) != 3 || get_global_id(1) != 4)
    return;
  size_t values[] = {get_work_dim(),       get_global_id(axis),  get_local_id(1),    get_group_id(axis),
                     get_local_size(axis), get_num_groups(0),    get_global_size(1), get_global_id(axis + 2),
                     get_local_size(3),    get_global_offset(0)};
  for (int i = 0; i < 10; ++i)
    out[i] = values[i];
}

// RUN: spvfit run %s --on swiftshader --kernel scan --global 16 --local 8 -a iota:16 -a zeros:16 -a zeros:8 | FileCheck %s --check-prefix=SCAN
// RUN: spvfit run %s --on llvmpipe %native --kernel scan --global 16 --local 8 -a iota:16 -a zeros:16 -a zeros:8 | FileCheck %s --check-prefix=SCAN
// SCAN: data: 0 10000000000 30000000000 60000000000 100000000000 150000000000 210000000000 280000000000 80000000000 170000000000
// SCAN: mirror: 7 6 5 4 3 2 1 0 15 14 13 12 11 10 9 8
kernel void scan(global long *data, global uchar *mirror, local long *partial) {
  local uchar bytes[8];
  size_t lane = get_local_id(0), id = get_global_id(0);
  bytes[lane] = data[id];
  partial[lane] = data[id] * 10000000000;
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    long left = lane >= step ? partial[lane - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    partial[lane] += left;
  }
  data[id] = partial[lane];
  mirror[id] = bytes[7 - lane];
}

// RUN: spvfit run %s --on swiftshader --kernel atomics --global 128 --local 32 -a 0,0,0,-1,5 -a 0 | FileCheck %s --check-prefix=ATOMICS
// ATOMICS: counts: 128 -64 8128 -128 6
// ATOMICS: total: 549755813760
kernel void atomics(global int *counts, global ulong *total) {
  local uint arrived;
  int id = get_global_id(0);
  if (get_local_id(0) == 0)
    arrived = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&arrived);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    atomic_add(&counts[0], arrived);
  atomic_min(&counts[1], id - 64);
  atom_add(&counts[2], id);
  atomic_and(&counts[3], ~id);
  atomic_cmpxchg(&counts[4], 5, 6);
  atom_add(total, 0xFFFFFFFFul);
}

// RUN: spvfit run %s --on swiftshader -cl-std=CL2.0 --kernel c11 --global 64 -a u32:0,1 | FileCheck %s --check-prefix=C11
// C11: cells: 2016 2038349057
#if __OPENCL_C_VERSION__ >= 200
kernel void c11(global atomic_uint *cells) {
  atomic_fetch_add_explicit(cells, get_global_id(0), memory_order_relaxed, memory_scope_device);
  uint seen = atomic_load(cells + 1);
  while (!atomic_compare_exchange_strong(cells + 1, &seen, seen * 3))
    ;
}
#endif

// RUN: spvfit run %s --on swiftshader --kernel copies --global 2,2 --local 2,2 -a iota:24 -a zeros:24 | FileCheck %s --check-prefix=COPIES
// COPIES: out: 8 9 10 11 0 0 0 0 12 13 14 15 0 0 0 0 16 17 18 19 0 0 0 0
kernel void copies(global const uchar3 *in, global uchar3 *out) {
  local uchar3 staged[6];
  event_t done = async_work_group_copy(staged, in, 6, 0);
  wait_group_events(1, &done);
  done = async_work_group_strided_copy(out, staged + 2, 3, 2, 0);
  wait_group_events(1, &done);
}
