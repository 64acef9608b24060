// Barriers that are uniform in fact, but not in the eyes of WGSL's analysis.
// RUN: %run %s
// RUN: %run %s -O0
// PY: size, groups = 8, 2
// PY: data, trips = np.uint32(rng.integers(0, 1000, (2, 8))), np.uint32([3, 5, 0])
// PY: out = np.zeros((2, 8, 3), np.uint32)
// PY: buffers = {0: data, 1: trips, 2: out.copy()}
// PY: for g in range(2):
// PY:     x = data[g]
// PY:     for trip in range(trips[g]):
// PY:         x = x if trip == 1 else x + np.roll(x, -1)
// PY:     out[g, :, 0] = x
// PY:     out[g, :, 1] = x.sum() if trips[g] == 3 else np.roll(x, -1)
// PY:     out[g, :3, 2] = np.arange(3) + 1
// PY: want = {2: out}
__attribute__((noinline)) uint neighbour(local uint *cells, uint own) {
  cells[get_local_id(0)] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  const uint other = cells[(get_local_id(0) + 1) % 8];
  barrier(CLK_LOCAL_MEM_FENCE);
  return other;
}

kernel void k(global uint *data, global uint *trips, global uint *out) {
  local uint cells[8];
  const uint i = get_global_id(0), own = get_local_id(0), group = get_group_id(0);
  uint x = data[i];
  // The buffer is written below, so what is read from it counts as varying.
  for (uint trip = 0; trip < trips[group]; ++trip) {
    if (trip == 1)
      continue;
    x += neighbour(cells, x);
  }
  out[3 * i] = x;

  switch (trips[group]) {
  case 3: {
    uint total = x;
    for (uint step = 1; step < 8; ++step)
      total += x = neighbour(cells, x);
    out[3 * i + 1] = total;
    break;
  }
  case 5:
    out[3 * i + 1] = neighbour(cells, x);
    break;
  }

  // Only some invocations take the branch, and none reaches its barrier.
  if (own < 3) {
    out[3 * i + 2] = own + 1;
    if (trips[2] != 0) {
      barrier(CLK_GLOBAL_MEM_FENCE);
      trips[2] = cells[own];
    }
  }
}
