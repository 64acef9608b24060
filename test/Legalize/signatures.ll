; A function on values stays a function, on their parts. Long division is shared.
;
; RUN: spvfit %s --emit llvm | FileCheck %s
; RUN: spvfit %s --emit llvm %native | FileCheck %s --check-prefix=NATIVE

target triple = "spir64-unknown-unknown"

; CHECK:  define internal spir_func { i32, i32 } @f(i32 %a, i32 %b, i32 %b{{.*}}, <4 x float> %c, <2 x float> %c{{.*}})
; NATIVE: define internal spir_func i64 @f(i8 %a, i64 %b, <4 x float> %c, <2 x float> %c{{.*}})
; NATIVE:   sdiv i64
define internal spir_func i64 @f(i8 %a, i64 %b, <6 x float> %c) {
  %wide = sext i8 %a to i64
  %r = sdiv i64 %b, %wide
  ret i64 %r
}

; CHECK:         define spir_kernel void @k(ptr addrspace(1) align 16 %out, ptr addrspace(13) noalias %values)
; CHECK-COUNT-2:   call {{.*}} @spvfit.divide.128.128(
; CHECK:         define internal spir_func {{.*}} @spvfit.reciprocal.128(
; CHECK:         define internal spir_func {{.*}} @spvfit.divide.128.128(
; CHECK-NOT:     define
define spir_kernel void @k(i8 %a, ptr addrspace(1) %out, i64 %b, i128 %x, i128 %y) {
  %r = call spir_func i64 @f(i8 %a, i64 %b, <6 x float> zeroinitializer)
  store i64 %r, ptr addrspace(1) %out
  %q = udiv i128 %x, %y
  %s = udiv i128 %y, %q
  %at = getelementptr i128, ptr addrspace(1) %out, i64 1
  store i128 %s, ptr addrspace(1) %at
  ret void
}
