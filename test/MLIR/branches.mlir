// A switch on all 64 bits, an integer power, narrow atomics and f16.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native --index-width 64
// PY: a = np.int64([1, 2**32 + 1, 5, -7, 2**32 + 1, 3, 1, 2**40 + 3])
// PY: h = np.float16(ints(9, 8) / 16)
// PY: args = [a, np.zeros(4, np.int8), h, np.zeros(2, np.float16)]
// PY: want = {0: np.where(a == 2**32 + 1, 0, a**3), 1: np.int8([a.sum(), 0, 0, 0]), 2: h * h,
// PY:         3: np.float16([max(h.max(), 0), 0])}
gpu.module @m {
gpu.func @k(%a: memref<8xi64>, %sum: memref<4xi8>, %h: memref<8xf16>, %top: memref<2xf16>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %x = memref.load %a[%i] : memref<8xi64>
  cf.switch %x : i64, [default: ^cube, 4294967297: ^done(%zero : i64)]
^cube:
  %three = arith.constant 3 : i64
  %cube = math.ipowi %x, %three : i64
  cf.br ^done(%cube : i64)
^done(%r: i64):
  memref.store %r, %a[%i] : memref<8xi64>
  %byte = arith.trunci %x : i64 to i8
  %0 = memref.atomic_rmw addi %byte, %sum[%c0] : (i8, memref<4xi8>) -> i8
  %f = memref.load %h[%i] : memref<8xf16>
  %square = arith.mulf %f, %f : f16
  memref.store %square, %h[%i] : memref<8xf16>
  %1 = memref.atomic_rmw maximumf %f, %top[%c0] : (f16, memref<2xf16>) -> f16
  gpu.return
}
}
