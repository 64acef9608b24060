; LLVM 22's optimizer folds this cast wrongly, and so does its code generator for the CPU.
;
; RUN: spvfit run %s -O2 --on swiftshader --global 1 -a u8:zeros:4 | FileCheck %s
; CHECK: out: 5 2 5 2

define spir_kernel void @k(ptr addrspace(1) %out) {
  %lanes = bitcast <6 x i2> <i2 1, i2 1, i2 1, i2 1, i2 1, i2 1> to <4 x i3>
  %bytes = zext <4 x i3> %lanes to <4 x i8>
  store <4 x i8> %bytes, ptr addrspace(1) %out
  ret void
}
