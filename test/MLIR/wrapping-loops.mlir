// A loop ends at its bound, even if its last step wraps the counter.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native
// RUN: %check --stock
// PY: top = 2**31 - 1
// PY: rows = [(top - 5, top, 4), (top - 1, top, top), (-top - 1, top, 2**30), (0, 12, 4),
// PY:         (-top - 1, -top, 7), (5, 5, 2), (top, -top, 3), (-top - 1, top, top)]
// PY: args = [np.int32(rows), np.zeros((8, 3), np.int32)]
// PY: want = {1: np.int32([[len(range(*row))] * 2 + [2] for row in rows])}
gpu.module @m {
gpu.func @k(%rows: memref<8x3xi32>, %out: memref<8x3xi32>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %start = memref.load %rows[%i, %c0] : memref<8x3xi32>
  %end = memref.load %rows[%i, %c1] : memref<8x3xi32>
  %step = memref.load %rows[%i, %c2] : memref<8x3xi32>
  %trips = scf.for %j = %start to %end step %step iter_args(%n = %zero) -> i32 : i32 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  memref.store %trips, %out[%i, %c0] : memref<8x3xi32>

  %up = arith.constant 4294967296 : i64
  %start64 = arith.extsi %start : i32 to i64
  %end64 = arith.extsi %end : i32 to i64
  %step64 = arith.extsi %step : i32 to i64
  %from = arith.muli %start64, %up : i64
  %to = arith.muli %end64, %up : i64
  %by = arith.muli %step64, %up : i64
  %wide = scf.for %j = %from to %to step %by iter_args(%n = %zero) -> i32 : i64 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  memref.store %wide, %out[%i, %c1] : memref<8x3xi32>

  %near = arith.constant 2147483642 : i32
  %top = arith.constant 2147483647 : i32
  %four = arith.constant 4 : i32
  %fixed = scf.for %j = %near to %top step %four iter_args(%n = %zero) -> i32 : i32 {
    %next = arith.addi %n, %one : i32
    scf.yield %next : i32
  }
  memref.store %fixed, %out[%i, %c2] : memref<8x3xi32>
  gpu.return
}
}
