; LLVM's optimizer folds a bitcast wrongly unless one lane width divides the other.
;
; RUN: spvfit run %s -O2 --on swiftshader --global 1 -a u32:0x5ffe7d,0,0 | FileCheck %s
; CHECK: data: 4269670013 4269670013 4269670013
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %data) {
  %whole = load i96, ptr addrspace(1) %data, align 16
  %low24 = trunc i96 %whole to i24
  %one24 = insertelement <4 x i24> poison, i24 %low24, i32 0
  %all24 = shufflevector <4 x i24> %one24, <4 x i24> poison, <4 x i32> zeroinitializer
  %again = bitcast <4 x i24> %all24 to i96
  %low16 = trunc i96 %again to i16
  %one16 = insertelement <6 x i16> poison, i16 %low16, i32 0
  %all16 = shufflevector <6 x i16> %one16, <6 x i16> poison, <6 x i32> zeroinitializer
  %result = bitcast <6 x i16> %all16 to i96
  store i96 %result, ptr addrspace(1) %data, align 16
  ret void
}
