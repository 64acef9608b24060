gpu.module @m {
  gpu.func @k(%p: memref<4xi64>, %n: i64) kernel {
    %i = gpu.global_id x
    %v = memref.load %p[%i] : memref<4xi64>
    %w = arith.muli %v, %n : i64
    memref.store %w, %p[%i] : memref<4xi64>
    gpu.return
  }
}
