// Words carried through nested loops and branches.
// RUN: %check --on swiftshader --index-width 64
// RUN: %check --stock
// PY: a = ints(64, 8, 3, 4)
// PY: args, want = [a, np.zeros(8, np.int64)], {1: np.maximum(a, 0).sum((1, 2))}
gpu.module @m {
gpu.func @k(%a: memref<8x3x4xi64>, %out: memref<8xi64>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %zero = arith.constant 0 : i64
  %total = affine.for %r = 0 to 3 iter_args(%outer = %zero) -> i64 {
    %sum = affine.for %c = 0 to 4 iter_args(%inner = %outer) -> i64 {
      %x = memref.load %a[%i, %r, %c] : memref<8x3x4xi64>
      %counts = arith.cmpi sgt, %x, %zero : i64
      %next = scf.if %counts -> i64 {
        %more = arith.addi %inner, %x : i64
        scf.yield %more : i64
      } else {
        scf.yield %inner : i64
      }
      affine.yield %next : i64
    }
    affine.yield %sum : i64
  }
  memref.store %total, %out[%i] : memref<8xi64>
  gpu.return
}
}
