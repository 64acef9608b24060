// An allocation in a loop may leave it, and buffers from before it may be swapped.
// RUN: %check --on swiftshader
// PY: args, want = [np.zeros(8, np.int32)], {0: np.full(8, 4 + 3, np.int32)}
gpu.module @m {
gpu.func @k(%out: memref<8xi32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>} {
  %i = gpu.global_id x
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %a = memref.alloca() : memref<i32>
  %b = memref.alloca() : memref<i32>
  memref.store %one, %a[] : memref<i32>
  %r:2 = scf.for %j = %zero to %three step %one iter_args(%old = %a, %new = %b)
      -> (memref<i32>, memref<i32>) : i32 {
    %x = memref.load %old[] : memref<i32>
    %y = arith.addi %x, %one : i32
    memref.store %y, %new[] : memref<i32>
    scf.yield %new, %old : memref<i32>, memref<i32>
  }
  cf.br ^loop(%one : i32)
^loop(%count: i32):
  %last = memref.alloca() : memref<i32>
  memref.store %count, %last[] : memref<i32>
  %next = arith.addi %count, %one : i32
  %again = arith.cmpi slt, %count, %three : i32
  cf.cond_br %again, ^loop(%next : i32), ^done
^done:
  %swapped = memref.load %r#0[] : memref<i32>
  %left = memref.load %last[] : memref<i32>
  %sum = arith.addi %swapped, %left : i32
  memref.store %sum, %out[%i] : memref<8xi32>
  gpu.return
}
}
