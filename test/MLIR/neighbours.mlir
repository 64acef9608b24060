// Stores to neighbours are merged, in any order, but not across a load or a second store to one.
// An atomic keeps i8 in words even on a target with byte storage, and so i1 too.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// PY: a = ints(8, 8, 4)
// PY: args = [np.int8(a), np.zeros(8, np.int8), np.zeros(4, np.int8)]
// PY: want = {0: np.int8([[r[3], 9, r[3], r[3]] for r in a]), 1: np.int8(a[:, 3] < 0),
// PY:         2: np.int8([a[:, 3].sum(), 0, 0, 0])}
gpu.module @m {
gpu.func @k(%a: memref<8x4xi8>, %signs: memref<8xi1>, %sum: memref<4xi8>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i8
  %nine = arith.constant 9 : i8
  %x = memref.load %a[%i, %c3] : memref<8x4xi8>
  memref.store %zero, %a[%i, %c1] : memref<8x4xi8>
  memref.store %x, %a[%i, %c0] : memref<8x4xi8>
  memref.store %nine, %a[%i, %c1] : memref<8x4xi8>
  %y = memref.load %a[%i, %c0] : memref<8x4xi8>
  memref.store %y, %a[%i, %c2] : memref<8x4xi8>
  %negative = arith.cmpi slt, %x, %zero : i8
  memref.store %negative, %signs[%i] : memref<8xi1>
  %old = memref.atomic_rmw addi %x, %sum[%c0] : (i8, memref<4xi8>) -> i8
  gpu.return
}
}
