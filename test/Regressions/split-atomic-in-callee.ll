; Only inlining shows that this atomic can be split.
;
; REQUIRES: pocl
; RUN: spvfit run %s -O2 --target-env opencl2.2 --global 3 -a u64:1 | FileCheck %s
; CHECK: total: 12884901886
target triple = "spir64"

define internal spir_func void @count(ptr addrspace(1) %counter) noinline {
  %old = atomicrmw add ptr addrspace(1) %counter, i64 4294967295 monotonic
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %total) {
  call spir_func void @count(ptr addrspace(1) %total)
  ret void
}
