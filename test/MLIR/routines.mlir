// The division and its reciprocal are each written once, however often they are used.
// RUN: spvfit %s --emit mlir | FileCheck %s
// RUN: spvfit %s --emit mlir | grep 'spirv.func .*@spvfit' | count 2
// CHECK-COUNT-2: FunctionCall @spvfit.divide
// RUN: spvfit run %s --on swiftshader --global 1 -a 1000000000000000000,1000003,70001 | FileCheck %s --check-prefix=RAN
// RAN: 14285467 1000003 70001
//
// The legalized text is an input again.
// RUN: spvfit %s --emit mlir -o %t.mlir
// RUN: spvfit run %t.mlir --on swiftshader --global 1 -a i128:1000000000000000000,1000003,70001 | FileCheck %s --check-prefix=RAN
gpu.module @m {
  gpu.func @k(%a: memref<3xi128>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %x = memref.load %a[%c0] : memref<3xi128>
    %y = memref.load %a[%c1] : memref<3xi128>
    %z = memref.load %a[%c2] : memref<3xi128>
    %first = arith.divui %x, %y : i128
    %second = arith.divui %first, %z : i128
    memref.store %second, %a[%c0] : memref<3xi128>
    gpu.return
  }
}
