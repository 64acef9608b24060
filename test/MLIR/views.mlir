// Dynamic extents, by-value arguments, views, copies, and workgroup and constant memory.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// PY: a, k = np.int16(ints(16, 8, 6)), 2**35 + 1
// PY: args = [a, np.zeros((8, 3), np.int64), np.int8([-3]), np.int64([k]), np.int32([8]), np.int32([6])]
// PY: want = {1: np.int64(a[::-1, 1::2]) * k - 3 + 6 + np.array([1, -2, 7])}
gpu.module @m {
memref.global "private" constant @table : memref<3xi4> = dense<[1, -2, 7]>
gpu.func @k(%a: memref<?x?xi16>, %out: memref<24xvector<1xi64>>, %small: i8, %big: i64)
    workgroup(%shared: memref<8x3xi16, #gpu.address_space<workgroup>>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.thread_id x
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %odd = memref.subview %a[%i, 1] [1, 3] [1, 2]
      : memref<?x?xi16> to memref<3xi16, strided<[2], offset: ?>>
  %mine = memref.subview %shared[%i, 0] [1, 3] [1, 1] : memref<8x3xi16, #gpu.address_space<workgroup>>
      to memref<3xi16, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
  memref.copy %odd, %mine : memref<3xi16, strided<[2], offset: ?>>
      to memref<3xi16, strided<[1], offset: ?>, #gpu.address_space<workgroup>>
  gpu.barrier
  %mirror = index.sub %c7, %i
  %width = memref.dim %a, %c1 : memref<?x?xi16>
  %table = memref.get_global @table : memref<3xi4>
  %rows = memref.reinterpret_cast %out to offset: [0], sizes: [8, 3], strides: [3, 1]
      : memref<24xvector<1xi64>> to memref<8x3xvector<1xi64>>
  affine.for %j = 0 to 3 {
    %x = memref.load %shared[%mirror, %j] : memref<8x3xi16, #gpu.address_space<workgroup>>
    %t = affine.load %table[%j] : memref<3xi4>
    %x64 = arith.extsi %x : i16 to i64
    %t64 = arith.extsi %t : i4 to i64
    %s64 = arith.extsi %small : i8 to i64
    %w64 = index.casts %width : index to i64
    %0 = arith.muli %x64, %big : i64
    %1 = arith.addi %0, %t64 : i64
    %2 = arith.addi %1, %s64 : i64
    %3 = arith.addi %2, %w64 : i64
    %v = vector.broadcast %3 : i64 to vector<1xi64>
    memref.store %v, %rows[%i, %j] : memref<8x3xvector<1xi64>>
  }
  gpu.return
}
}
