; A word and its carry are one instruction, and Vulkan's undefined cases are avoided.
;
; RUN: spvfit %s --emit spvasm | FileCheck %s --implicit-check-not=OpSRem --implicit-check-not=OpSelect

target triple = "spir64-unknown-unknown"

; CHECK-LABEL:   %add = OpFunction
; CHECK:         OpIAddCarry
; CHECK-COUNT-2: OpIAdd %
; CHECK-NOT:     OpIAdd
define spir_kernel void @add(ptr addrspace(1) %out, i64 %a, i64 %b) {
  %r = add i64 %a, %b
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: %product = OpFunction
; CHECK-NOT:   OpIMul
; CHECK:       OpUMulExtended
; CHECK-NOT:   {{OpIMul|OpUMul|OpIAdd}}
define spir_kernel void @product(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %r = mul i64 %x, %y
  store i64 %r, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: %remainder = OpFunction
; CHECK:       OpSDiv
define spir_kernel void @remainder(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  store i32 %r, ptr addrspace(1) %out
  ret void
}
