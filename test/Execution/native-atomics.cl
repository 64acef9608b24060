// With Int64Atomics, 64-bit atomics that cannot be split work, in both kinds of memory.
//
// RUN: spvfit run %s --on llvmpipe --capabilities Int64Atomics --global 64 -a 0 | FileCheck %s
// CHECK: out: 69269232549888

kernel void highest(global ulong *out) {
  local ulong best;
  if (get_local_id(0) == 0)
    best = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_max(&best, (ulong)get_local_id(0) << 40);
  barrier(CLK_LOCAL_MEM_FENCE);
  atom_max(out, best);
}
