; SwiftShader inlines these calls, and folds what then has constant operands by their types.
;
; RUN: spvfit run %s --on swiftshader --global 1 -a f32:zeros:4 | FileCheck %s
; CHECK: out: -1 -3 -5 -7

define spir_func float @narrow(i11 %x) {
  %f = sitofp i11 %x to float
  ret float %f
}

define spir_func float @word(i32 %x) {
  %f = sitofp i32 %x to float
  ret float %f
}

define spir_func float @smaller(i32 %x) {
  %least = call i32 @llvm.smin.i32(i32 %x, i32 1)
  %f = sitofp i32 %least to float
  ret float %f
}

define spir_func float @there_and_back(float %x) {
  %i = fptosi float %x to i32
  %f = sitofp i32 %i to float
  ret float %f
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %a = call spir_func float @narrow(i11 -1)
  %b = call spir_func float @word(i32 -3)
  %c = call spir_func float @smaller(i32 -5)
  %d = call spir_func float @there_and_back(float -7.5)
  %1 = insertelement <4 x float> poison, float %a, i32 0
  %2 = insertelement <4 x float> %1, float %b, i32 1
  %3 = insertelement <4 x float> %2, float %c, i32 2
  %4 = insertelement <4 x float> %3, float %d, i32 3
  store <4 x float> %4, ptr addrspace(1) %out
  ret void
}
