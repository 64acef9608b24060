; What an atomic becomes keeps its ordering, and stays volatile.
;
; RUN: spvfit %s --target-env opencl2.2 --emit llvm | FileCheck %s

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @ordered(
; CHECK:         fence seq_cst
; CHECK:         cmpxchg
; CHECK:         fence seq_cst
define spir_kernel void @ordered(ptr addrspace(1) %p) {
  store atomic i8 1, ptr addrspace(1) %p seq_cst, align 1
  ret void
}

; CHECK-LABEL: @volatile(
; CHECK:         atomicrmw volatile or
; CHECK:         cmpxchg volatile
; CHECK:         atomicrmw volatile xchg
; CHECK:         atomicrmw volatile or
; CHECK:         cmpxchg volatile
define spir_kernel void @volatile(ptr addrspace(1) %p) {
  %a = atomicrmw volatile or ptr addrspace(1) %p, i32 0 monotonic
  %b = cmpxchg volatile ptr addrspace(1) %p, i32 0, i32 1 monotonic monotonic
  store atomic volatile i32 1, ptr addrspace(1) %p monotonic, align 4
  %c = atomicrmw volatile nand ptr addrspace(1) %p, i32 1 monotonic
  ret void
}
