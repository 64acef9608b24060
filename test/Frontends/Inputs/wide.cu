// CUDA and HIP without the vendors' headers.
#define KERNEL extern "C" __attribute__((global))
#define DEVICE __attribute__((device))
typedef unsigned long u64;

#ifdef __HIP__
#define THREAD __builtin_amdgcn_workitem_id_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#define BLOCK_SIZE __builtin_amdgcn_workgroup_size_x()
#define NUM_BLOCKS (__builtin_amdgcn_grid_size_x() / BLOCK_SIZE)
#define BARRIER (__builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"), __builtin_amdgcn_s_barrier())
#define LANE __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0))
#define FROM(x, lane) __builtin_amdgcn_ds_bpermute(4 * (lane), x)
#define DOWN(x, n, width) FROM(x, LANE % width + n < width ? LANE + n : LANE)
#define UP(x, n, width) FROM(x, LANE % width >= n ? LANE - n : LANE)
#define XOR(x, n) FROM(x, LANE ^ n)
#define PICK(x, n, width) FROM(x, LANE - LANE % width + n)
#define BALLOT(flag) __builtin_amdgcn_ballot_w64(flag)
#define ANY(flag) (BALLOT(flag) != 0)
#define ALL(flag) (BALLOT(flag) == BALLOT(true))
#define SAME(flag) (ALL(flag) | !ANY(flag))
#define FIRST(x) __builtin_amdgcn_readfirstlane(x)
extern "C" int hipLaunchKernel(...);
#else
#define THREAD __nvvm_read_ptx_sreg_tid_x()
#define BLOCK __nvvm_read_ptx_sreg_ctaid_x()
#define BLOCK_SIZE __nvvm_read_ptx_sreg_ntid_x()
#define NUM_BLOCKS __nvvm_read_ptx_sreg_nctaid_x()
#define BARRIER __syncthreads()
#define DOWN(x, n, width) __nvvm_shfl_sync_down_i32(~0u, x, n, (32 - width) << 8 | 31)
#define UP(x, n, width) __nvvm_shfl_sync_up_i32(~0u, x, n, (32 - width) << 8)
#define XOR(x, n) __nvvm_shfl_sync_bfly_i32(~0u, x, n, 31)
#define PICK(x, n, width) __nvvm_shfl_sync_idx_i32(~0u, x, n, (32 - width) << 8 | 31)
#define BALLOT(flag) __nvvm_vote_ballot_sync(__nvvm_activemask(), flag)
#define ANY(flag) __nvvm_vote_any_sync(~0u, flag)
#define ALL(flag) __nvvm_vote_all_sync(~0u, flag)
#define SAME(flag) __nvvm_vote_uni_sync(~0u, flag)
#define FIRST(x) PICK(x, 0, 32)
#endif

struct Constants {
  u64 modulus, step;
};

DEVICE const u64 primes[] = {2, 3, 5, 7};

DEVICE __attribute__((noinline)) u64 reduce(unsigned __int128 x, Constants by) {
  by.modulus += 1;
  return (x >> 40) % (by.modulus - 1);
}

KERNEL void wide(u64 *p, Constants constants) {
  __attribute__((shared)) u64 shared[64];
  u64 &own = p[BLOCK * BLOCK_SIZE + THREAD];
  shared[THREAD] = own;
  BARRIER;
  own = reduce((unsigned __int128)own * shared[63 - THREAD], constants) + primes[own & 3] +
        NUM_BLOCKS * constants.step;
}

KERNEL void lanes(u64 *p) {
  u64 &own = p[BLOCK * BLOCK_SIZE + THREAD];
  const unsigned down = DOWN(own, 3, 8), up = UP(own, 2, 16);
  const unsigned across = XOR(own, 17), picked = PICK(own, 1, 8);
  own = down + 3ul * up + 5ul * across + 7ul * picked;
}

KERNEL void votes(u64 *p) {
  u64 &own = p[BLOCK * BLOCK_SIZE + THREAD];
  const bool isRare = own % 32 == 0;
  const u64 votes = ANY(isRare) + 2 * ALL(!isRare) + 4 * SAME(isRare | (BLOCK == 1));
  own = BALLOT(own & 1) + (votes << 32) + (u64(FIRST(unsigned(own)) % 256u) << 40);
}

#ifndef __HIP__
KERNEL void counts(u64 *p) {
  u64 &own = p[BLOCK * BLOCK_SIZE + THREAD];
  const bool isRare = own % 64 == 0;
  own = __nvvm_bar0_popc(own & 1) + 100 * __nvvm_bar0_or(isRare) + 200 * __nvvm_bar0_and(!isRare);
}
#endif

DEVICE __attribute__((noinline)) u64 prime(u64 index) {
  if (index > 3)
    __builtin_trap();
  return primes[index];
}

KERNEL void guarded(u64 *p) {
  u64 &own = p[BLOCK * BLOCK_SIZE + THREAD];
  own = prime(own % 8);
}
