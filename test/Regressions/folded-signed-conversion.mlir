// SwiftShader folds OpConvertSToF of a constant of an unsigned type as unsigned.
//
// RUN: spvfit run %s --on swiftshader --global 1 -a 0 | FileCheck %s
// CHECK: : -1{{$}}
gpu.module @m {
  func.func private @low_bits(%x: f32) -> f32 {
    %bits = arith.bitcast %x : f32 to i32
    %low = arith.trunci %bits : i32 to i11
    %result = arith.sitofp %low : i11 to f32
    return %result : f32
  }
  gpu.func @k(%out: memref<1xf32>) kernel {
    %c0 = arith.constant 0 : index
    %x = arith.constant 0x03FFFFFF : f32
    %result = func.call @low_bits(%x) : (f32) -> f32
    memref.store %result, %out[%c0] : memref<1xf32>
    gpu.return
  }
}
