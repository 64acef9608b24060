; Words that are known to be zero, or that nothing reads, cost nothing.
;
; RUN: spvfit %s --emit llvm | FileCheck %s

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

; A 64-bit index that only feeds an address is one word, round a loop too.
; CHECK-LABEL: @index(
; CHECK:       loop:
; CHECK-NEXT:    [[I:%.*]] = phi i32
; CHECK-NEXT:    [[N:%.*]] = phi i32
; CHECK-NEXT:    [[AT:%.*]] = getelementptr inbounds i32, ptr addrspace(1) %out, i32 [[I]]
; CHECK-NEXT:    store i32 [[N]], ptr addrspace(1) [[AT]]
; CHECK-NEXT:    add i32 [[I]], 64
; CHECK-NEXT:    add i32 [[N]], -1
define spir_kernel void @index(ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  br label %loop
loop:
  %i = phi i64 [ %id, %entry ], [ %i.next, %loop ]
  %n = phi i32 [ 9, %entry ], [ %n.next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %n, ptr addrspace(1) %at
  %i.next = add i64 %i, 64
  %n.next = add i32 %n, -1
  %more = icmp ne i32 %n.next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @extended(
; CHECK:         udiv i32 %a, %b
; CHECK-NOT:     {{div|select}}
; CHECK:         ret void
define spir_kernel void @extended(ptr addrspace(1) %out, i32 %a, i32 %b) {
  %x = zext i32 %a to i128
  %y = zext i32 %b to i128
  %quotient = udiv i128 %x, %y
  store i128 %quotient, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @constant_divisor(
; CHECK-NOT:     {{udiv|urem}}
; CHECK:         ret void
define spir_kernel void @constant_divisor(ptr addrspace(1) %out, i64 %a, i128 %b) {
  %quotient = udiv i64 %a, 10
  %remainder = urem i128 %b, 1000000007
  %low = trunc i128 %remainder to i64
  %both = xor i64 %quotient, %low
  store i64 %both, ptr addrspace(1) %out
  ret void
}

; Bytes that fill a word are moved as that word.
; CHECK-LABEL: @whole_word(
; CHECK:         [[WORD:%.*]] = load i32
; CHECK-NEXT:    getelementptr
; CHECK-NEXT:    store i32 [[WORD]]
; CHECK-NEXT:    ret void
define spir_kernel void @whole_word(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %bytes = load <4 x i8>, ptr addrspace(1) %in
  store <4 x i8> %bytes, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @long_vector(
; CHECK-COUNT-4: load <4 x i32>
; CHECK-COUNT-4: fmul <4 x float>
; CHECK-COUNT-4: store <4 x i32>
define spir_kernel void @long_vector(ptr addrspace(1) %data) {
  %x = load <16 x float>, ptr addrspace(1) %data
  %square = fmul <16 x float> %x, %x
  store <16 x float> %square, ptr addrspace(1) %data
  ret void
}
