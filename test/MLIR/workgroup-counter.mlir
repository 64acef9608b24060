// A 64-bit counter in workgroup memory is split, if barriers keep its updates apart from the rest.
// RUN: %check --on swiftshader
// PY: a = ints(61, 8)
// PY: args = [np.int64(a), np.zeros(8, np.int64)]
// PY: want = {1: np.int64([a.sum()] * 8)}
//
// RUN: grep -v 'barrier /[/] after' %s > %t.mlir
// RUN: %refused spvfit %t.mlir | FileCheck %s
// CHECK: error: {{.*}}with no workgroup barrier between that and an update
// RUN: sed 's/memref.atomic_rmw addi %x, \(.*\) : (i64, \(.*\)) -> i64/memref.generic_atomic_rmw \1 : \2 { ^bb0(%y: i64): memref.atomic_yield %x : i64 }/' %s > %t.mlir
// RUN: %refused spvfit %t.mlir | FileCheck %s --check-prefix OTHER
// OTHER: error: {{.*}}32-bit atomics would not be exact: it is no update
gpu.module @m {
gpu.func @k(%a: memref<8xi64>, %sums: memref<8xi64>)
    workgroup(%counter: memref<1xi64, #gpu.address_space<workgroup>>)
    kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %isFirst = arith.cmpi eq, %i, %c0 : index
  scf.if %isFirst {
    memref.store %zero, %counter[%c0] : memref<1xi64, #gpu.address_space<workgroup>>
  }
  gpu.barrier
  %x = memref.load %a[%i] : memref<8xi64>
  %old = memref.atomic_rmw addi %x, %counter[%c0] : (i64, memref<1xi64, #gpu.address_space<workgroup>>) -> i64
  gpu.barrier // after
  %sum = memref.load %counter[%c0] : memref<1xi64, #gpu.address_space<workgroup>>
  memref.store %sum, %sums[%i] : memref<8xi64>
  gpu.return
}
}
