; Only a part of a word that others may write needs atomics.
;
; RUN: spvfit %s --emit llvm | FileCheck %s
; RUN: spvfit %s --emit llvm --capabilities StorageBuffer8BitAccess | FileCheck %s --check-prefix=BYTES

target triple = "spir64-unknown-unknown"

; CHECK-LABEL: @shared(
; CHECK:         atomicrmw and
; CHECK:         atomicrmw or
; BYTES-LABEL: @shared(
; BYTES-NOT:     atomicrmw
; BYTES:         store i8
define spir_kernel void @shared(ptr addrspace(1) %out, i32 %i, i8 %byte) {
  %at = getelementptr i8, ptr addrspace(1) %out, i32 %i
  store i8 %byte, ptr addrspace(1) %at
  ret void
}

; CHECK-LABEL: @private(
; CHECK:         alloca [4 x i32]
; CHECK-NOT:     atomic
; CHECK:         ret void
define spir_kernel void @private(ptr addrspace(1) %out, i32 %i, i8 %byte) {
  %bytes = alloca [16 x i8], align 4
  %at = getelementptr i8, ptr %bytes, i32 %i
  store i8 %byte, ptr %at
  %word = load i32, ptr %bytes
  store i32 %word, ptr addrspace(1) %out
  ret void
}
