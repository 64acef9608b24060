// Host code keeps its types, and passes the kernel's new arguments.
// RUN: %opt %s --pass-pipeline='builtin.module(spvfit-legalize)' | FileCheck %s
// RUN: %opt %s --pass-pipeline='builtin.module(spvfit-legalize{capabilities=Int64})' \
// RUN:   | FileCheck %s --check-prefix=NATIVE
// CHECK: gpu.func @k(%{{.*}}: memref<?xi32>, %{{.*}}: i32, %{{.*}}: i32, %{{.*}}: i32)
// CHECK: func.func @host(%{{.*}}: memref<?xi64>, %{{.*}}: i64)
// CHECK: arith.muli %{{.*}} : i64
// CHECK: args(%{{.*}} : memref<?xi32>, %{{.*}} : i32, %{{.*}} : i32, %{{.*}} : i32)
// NATIVE: gpu.func @k(%{{.*}}: memref<?xi64>, %{{.*}}: i64, %{{.*}}: i32)
module attributes {gpu.container_module} {
gpu.module @m {
gpu.func @k(%out: memref<?xi64>, %x: i64) kernel {
  %i = gpu.global_id x
  memref.store %x, %out[%i] : memref<?xi64>
  gpu.return
}
}
func.func @host(%out: memref<?xi64>, %x: i64) {
  %c1 = arith.constant 1 : index
  %square = arith.muli %x, %x : i64
  gpu.launch_func @m::@k blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1)
      args(%out : memref<?xi64>, %square : i64)
  return
}
}
