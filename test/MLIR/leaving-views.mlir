// A view that an exported function returns, and one that an unknown operation takes.
// RUN: %opt --allow-unregistered-dialect --pass-pipeline='builtin.module(spvfit-legalize)' %s | FileCheck %s

// CHECK: @row(%[[ALL:.*]]: memref<?xi32>, %[[ROW:.*]]: i32, %{{.*}}: i32, %[[WIDTH:.*]]: i32)
// CHECK: %[[OFFSET:.*]] = arith.muli %[[ROW]], %[[WIDTH]]
// CHECK: return %[[ALL]], %[[WIDTH]], %[[OFFSET]]
// CHECK: %[[VIEW:.*]] = memref.reinterpret_cast {{.*}} to memref<?x?xf32>
// CHECK: "other.use"(%[[VIEW]])
func.func @row(%m: memref<?x?xi64>, %i: index) -> memref<?xi64, strided<[1], offset: ?>> {
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c1 : memref<?x?xi64>
  %r = memref.subview %m[%i, 0] [1, %n] [1, 1] : memref<?x?xi64> to memref<?xi64, strided<[1], offset: ?>>
  return %r : memref<?xi64, strided<[1], offset: ?>>
}
func.func @foreign(%m: memref<?x?xf32>) {
  "other.use"(%m) : (memref<?x?xf32>) -> ()
  return
}
