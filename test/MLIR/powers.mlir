// Integer powers, narrow and wide, and updates of a field by compare-exchange.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// PY: x, n = [3, -7, 1, -1, -1, 5, 0, 2**40 + 1], [5, 63, -9, -3, -4, -2, 0, 2**50 + 3]
// PY: exact = [pow(a, abs(b), 2**64) * (b >= 0 or abs(a) == 1) for a, b in zip(x, n)]
// PY: args = [np.int64(x), np.int64(n), np.int8([3, 5, 7, 9])]
// PY: want = {0: np.array(exact, np.uint64), 1: np.int64(np.int8(np.int64(x)) ** 2),
// PY:         2: np.int8([3, 5, 7, 9]) * np.int8([1, 3, 1, 1]) ** 8}
gpu.module @m {
gpu.func @k(%xs: memref<8xi64>, %ns: memref<8xi64>, %bytes: memref<4xi8>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %x = memref.load %xs[%i] : memref<8xi64>
  %n = memref.load %ns[%i] : memref<8xi64>
  %power = math.ipowi %x, %n : i64
  memref.store %power, %xs[%i] : memref<8xi64>
  %two = arith.constant 2 : i8
  %byte = arith.trunci %x : i64 to i8
  %square = math.ipowi %byte, %two : i8
  %extended = arith.extsi %square : i8 to i64
  memref.store %extended, %ns[%i] : memref<8xi64>
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i8
  %old = memref.atomic_rmw muli %three, %bytes[%c1] : (i8, memref<4xi8>) -> i8
  gpu.return
}
}
