// WGSL's compare-exchange may fail for no reason, and its minimum follows the memory's type.
// RUN: %run %s
// RUN: spvfit %s --target-env webgpu -o %t.spv 2>&1 | FileCheck %s
// CHECK: warning: the module has a compare-exchange, which wgpu 27 takes only as WGSL
// PY: devices, size, groups = ["dawn", "wgpu-wgsl"], 16, 4
// PY: buffers = {0: np.int32([0, 0, 1, 0, 0]), 1: np.zeros(64, np.uint8)}
// PY: want = {0: np.int32([-32, 31, -1, 64, 1]), 1: np.arange(64, dtype=np.uint8)}
kernel void k(global int *words, global uchar *bytes) {
  const int i = get_global_id(0);
  atomic_min(&words[0], i - 32);
  atomic_max(&words[1], i - 32);
  atomic_max((global uint *)&words[2], i - 32);
  for (int seen = 0, old; (old = atomic_cmpxchg(&words[3], seen, seen + 1)) != seen;)
    seen = old;
  if (i == 0)
    words[4] = 1;
  bytes[i] = i;
}
