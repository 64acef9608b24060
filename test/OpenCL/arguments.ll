; clSetKernelArg passes the same bytes for an argument of an illegal type.
;
; REQUIRES: pocl
; RUN: spvfit run %s --target-env opencl2.2 --global 1 -a i128:0 -a -100000000000000000000 -a 3 -a 1.5 | FileCheck %s
; CHECK: out: -300000000000000000001

target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i128 %a, i24 %b, half %c) {
  %factor = sext i24 %b to i128
  %product = mul i128 %a, %factor
  %whole = fptosi half %c to i128
  %r = sub i128 %product, %whole
  store i128 %r, ptr addrspace(1) %out, align 8
  ret void
}
