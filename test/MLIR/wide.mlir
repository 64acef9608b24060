// Division, a call, an i64 loop counter and a split atomic.
// RUN: %check --on swiftshader
// RUN: %check --on llvmpipe %native --index-width 64
// RUN: %check --stock
// PY: a, b = ints(64, 8), ints(40, 8) | 1
// PY: args = [a, b, np.zeros(1, np.int64)]
// PY: want = {0: a // b, 1: 3 * b + 3 * 2**40 + 3, 2: a.sum(keepdims=True)}
gpu.module @m {
func.func private @quotient(%a: i64, %b: i64) -> i64 {
  %q = arith.floordivsi %a, %b : i64
  return %q : i64
}
gpu.func @k(%a: memref<8xi64>, %b: memref<8xi64>, %total: memref<i64>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %x = memref.load %a[%i] : memref<8xi64>
  %y = memref.load %b[%i] : memref<8xi64>
  %q = func.call @quotient(%x, %y) : (i64, i64) -> i64
  memref.store %q, %a[%i] : memref<8xi64>
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %from = arith.constant 0x10000000000 : i64
  %to = arith.constant 0x10000000003 : i64
  %sum = scf.for %j = %from to %to step %one iter_args(%s = %zero) -> i64 : i64 {
    %t = arith.addi %s, %j : i64
    %u = arith.addi %t, %y : i64
    scf.yield %u : i64
  }
  memref.store %sum, %b[%i] : memref<8xi64>
  %old = memref.atomic_rmw addi %x, %total[] : (i64, memref<i64>) -> i64
  gpu.return
}
}
