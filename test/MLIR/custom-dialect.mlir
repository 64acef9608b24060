// RUN: spvfit-custom-dialect %s | FileCheck %s
// CHECK: %[[WORDS:.*]] = "toy.binding"() {slot = 0 : i64} : () -> memref<16xi32>
// CHECK-COUNT-2: memref.store %{{.*}}, %[[WORDS]]
gpu.module @m {
gpu.func @k(%x: i64) kernel {
  %i = gpu.global_id x
  %out = "toy.binding"() {slot = 0} : () -> memref<4x2xi64>
  memref.store %x, %out[%i, %i] : memref<4x2xi64>
  gpu.return
}
}
