// Packed i4: a row is one load, and neighbours store into one byte.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native --index-width 64
// RUN: %check --stock
// RUN: spvfit %s --emit mlir | FileCheck %s
// CHECK: @k(%{{.*}}: memref<8xi32>, %{{.*}}: memref<8xi32>, %{{.*}}: memref<1xi32>)
// CHECK: memref.load
// CHECK-NOT: memref.load
// PY: w = ints(4, 8, 8)
// PY: args = [nibbles(w), np.zeros(8, np.int32), nibbles(ints(4, 8))]
// PY: want = {1: np.int32(w.sum(1)), 2: nibbles(w.max(1))}
gpu.module @m {
gpu.func @k(%w: memref<8x8xi4>, %sums: memref<8xi32>, %tops: memref<8xi4>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i4
  %row = vector.transfer_read %w[%i, %c0], %pad {in_bounds = [true]} : memref<8x8xi4>, vector<8xi4>
  %wide = arith.extsi %row : vector<8xi4> to vector<8xi32>
  %sum = vector.reduction <add>, %wide : vector<8xi32> into i32
  memref.store %sum, %sums[%i] : memref<8xi32>
  %top = vector.reduction <maxsi>, %row : vector<8xi4> into i4
  memref.store %top, %tops[%i] : memref<8xi4>
  gpu.return
}
}
