// Accesses that run off the end, masked and gathered ones, and lanes chosen at run time.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native --index-width 64
// RUN: %check --on swiftshader --index-width 64
// RUN: %check --stock
// PY: a, i, j = ints(64, 12), np.arange(8)[:, None], np.arange(6)
// PY: read = np.concatenate([a, [-1] * 4])[i + j]
// PY: picked = np.where(j < i, a[[11, 0, 5, 5, 2, 9]], read)
// PY: args = [a, np.zeros((8, 6), np.int64), np.zeros(8, np.int64)]
// PY: want = {1: np.where(j < i, picked[:, ::-1], 0),
// PY:         2: read[i, i % 6]}
gpu.module @m {
gpu.func @k(%a: memref<12xi64>, %out: memref<8x6xi64>, %one: memref<8xi64>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c6 = arith.constant 6 : index
  %pad = arith.constant -1 : i64
  %picks = arith.constant dense<[11, 0, 5, 5, 2, 9]> : vector<6xi8>
  %read = vector.transfer_read %a[%i], %pad : memref<12xi64>, vector<6xi64>
  %mask = vector.create_mask %i : vector<6xi1>
  %picked = vector.gather %a[%c0] [%picks], %mask, %read
      : memref<12xi64>, vector<6xi8>, vector<6xi1>, vector<6xi64> into vector<6xi64>
  %back = vector.shuffle %picked, %picked [5, 4, 3, 2, 1, 0] : vector<6xi64>, vector<6xi64>
  vector.maskedstore %out[%i, %c0], %mask, %back : memref<8x6xi64>, vector<6xi1>, vector<6xi64>
  %lane = arith.remui %i, %c6 : index
  %x = vector.extract %read[%lane] : i64 from vector<6xi64>
  memref.store %x, %one[%i] : memref<8xi64>
  gpu.return
}
}
