// Where WGSL can see that a barrier is uniform, the loop is written as it is.
// RUN: %run %s
// RUN: spvfit %s --emit wgsl | FileCheck %s --implicit-check-not=skip_to
// CHECK: var<workgroup> partial_sums_sums_cells: array<u32, 32>;
// CHECK: fn partial_sums(
// CHECK: loop {
// CHECK: workgroupBarrier();
// PY: data = np.uint64(rng.integers(0, 2**60, (3, 16)))
// PY: groups, buffers = 3, {0: data, 1: np.zeros(3, np.uint64), 2: np.uint32([16])}
// PY: want = {1: data.sum(1)}
__attribute__((reqd_work_group_size(16, 1, 1)))
kernel void partial_sums(global const ulong *data, global ulong *out, uint count) {
  local ulong sums[16];
  const uint own = get_local_id(0);
  sums[own] = data[get_global_id(0)];
  for (uint step = count / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step)
      sums[own] += sums[own + step];
  }
  if (own == 0)
    out[get_group_id(0)] = sums[0];
}
