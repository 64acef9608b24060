; A zero extension of a vector's sign extension, which LLVM's SPIR-V back end cannot select.
;
; REQUIRES: pocl
; RUN: spvfit run %s -O2 --target-env opencl2.2 --global 1 -a u8:1,2,3,0 -a u64:zeros:3 | FileCheck %s
; CHECK: out: 65535 0 65535
; RUN: opt -load-pass-plugin=%plugin -passes='default<O2>,spvfit-legalize' %s | llc -filetype=obj -o %t.spv
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %bytes = load <3 x i8>, ptr addrspace(1) %in, align 16
  %flags = trunc <3 x i8> %bytes to <3 x i1>
  %masks = sext <3 x i1> %flags to <3 x i16>
  %wide = zext <3 x i16> %masks to <3 x i64>
  store <3 x i64> %wide, ptr addrspace(1) %out, align 16
  ret void
}
