// SwiftShader's subgroups have four invocations.
// RUN: %check --on swiftshader
// PY: a = ints(64, 2, 4)
// PY: args = [a, np.zeros((8, 3), np.int64)]
// PY: want = {1: np.stack([a.sum(1).repeat(4), a.min(1).repeat(4), a[:, [1, 0, 3, 2]].ravel()], 1)}
gpu.module @m {
gpu.func @k(%a: memref<8xi64>, %out: memref<8x3xi64>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %four = arith.constant 4 : i32
  %x = memref.load %a[%i] : memref<8xi64>
  %sum = gpu.subgroup_reduce add %x : (i64) -> i64
  %least = gpu.subgroup_reduce minsi %x : (i64) -> i64
  %other, %valid = gpu.shuffle xor %x, %one, %four : i64
  %all = vector.from_elements %sum, %least, %other : vector<3xi64>
  vector.store %all, %out[%i, %c0] : memref<8x3xi64>, vector<3xi64>
  gpu.return
}
}
