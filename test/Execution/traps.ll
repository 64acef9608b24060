; Rules of LLVM, SPIR-V and Vulkan that are easy to break, and faults that the
; differential fuzzer found.
;
; RUN: spvfit-compare %s --on=plain,oldest,native,arithmetic,storage
; RUN: spvfit-compare %s -O2
; RUN: spvfit %s %native --emit spvasm | FileCheck %s --implicit-check-not=OpSRem \
; RUN:   --implicit-check-not=OpSMod --implicit-check-not='OpBit{{Count|Reverse}} %u{{long|short}}'
; CHECK: OpBitCount %uint

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

; Vulkan's remainders are undefined below zero, and its bit counts take only 32 bits.
define spir_kernel void @instructions(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %data, i64 %id
  %x = load i64, ptr addrspace(1) %at
  %rest = srem i64 %x, -1000003
  %short = trunc i64 %x to i16
  %short.rest = srem i16 %short, -77
  %reversed = call i16 @llvm.bitreverse.i16(i16 %short.rest)
  %ones = call i64 @llvm.ctpop.i64(i64 %x)
  %zeros = call i64 @llvm.ctlz.i64(i64 %x, i1 false)
  %wide = sext i16 %reversed to i64
  %a = mul i64 %rest, %ones
  %b = add i64 %a, %zeros
  %c = xor i64 %b, %wide
  store i64 %c, ptr addrspace(1) %at
  ret void
}

; Before SPIR-V 1.4 a select takes no struct, and no vector on one condition.
; A boolean has no arithmetic and no size.
define spir_kernel void @booleans(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr { <4 x i32>, i32 }, ptr addrspace(1) %data, i64 %id
  %old = load { <4 x i32>, i32 }, ptr addrspace(1) %at
  %word = extractvalue { <4 x i32>, i32 } %old, 1
  %odd = trunc i32 %word to i1
  %negative = icmp slt i32 %word, 0
  %sum = add i1 %odd, %negative
  %less = icmp slt i1 %sum, %odd
  %new = select i1 %less, { <4 x i32>, i32 } %old, { <4 x i32>, i32 } { <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 5 }
  store { <4 x i32>, i32 } %new, ptr addrspace(1) %at
  %flag = getelementptr i8, ptr addrspace(1) %at, i32 21
  store i1 %sum, ptr addrspace(1) %flag
  ret void
}

; A store covers the type's store size, not its allocation size, and lanes are packed.
define spir_kernel void @sizes(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr [32 x i8], ptr addrspace(1) %data, i64 %id
  store <3 x i32> <i32 1, i32 2, i32 3>, ptr addrspace(1) %at, align 16
  %odd = getelementptr i8, ptr addrspace(1) %at, i32 16
  store i40 -2, ptr addrspace(1) %odd, align 8
  %packed = getelementptr i8, ptr addrspace(1) %at, i32 24
  store <6 x i4> <i4 1, i4 2, i4 3, i4 4, i4 5, i4 6>, ptr addrspace(1) %packed, align 4
  ret void
}

; lavapipe redoes %seen for the invocations that have left, on a %value that has moved on.
define spir_kernel void @result_of_a_divergent_loop(ptr addrspace(1) %out) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %narrow = trunc i64 %id to i32
  %trips = and i32 %narrow, 3
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next.count, %loop ]
  %value = phi i32 [ %narrow, %entry ], [ %next.value, %loop ]
  %seen = xor i32 %value, 1234
  %next.value = mul i32 %value, 77
  %next.count = add i32 %count, 1
  %again = icmp ult i32 %count, %trips
  br i1 %again, label %loop, label %done
done:
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %seen, ptr addrspace(1) %to
  ret void
}

; The divisor's part of a long division leaves both loops, though it may be zero where it is not used.
define spir_kernel void @invariant_divisor(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr [2 x i64], ptr addrspace(1) %data, i64 %id
  %start = load i128, ptr addrspace(1) %at, align 8
  %divisor = lshr i128 %start, 64
  %is.zero = icmp eq i128 %divisor, 0
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next.i, %outer.end ]
  %x = phi i128 [ %start, %entry ], [ %after, %outer.end ]
  br i1 %is.zero, label %outer.end, label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next.j, %inner ]
  %y = phi i128 [ %x, %outer ], [ %square, %inner ]
  %rest = urem i128 %y, %divisor
  %square = mul i128 %rest, %y
  %next.j = add i32 %j, 1
  %more.j = icmp ult i32 %j, 2
  br i1 %more.j, label %inner, label %outer.end
outer.end:
  %after = phi i128 [ %x, %outer ], [ %square, %inner ]
  %next.i = add i32 %i, 1
  %more.i = icmp ult i32 %i, 1
  br i1 %more.i, label %outer, label %done
done:
  store i128 %after, ptr addrspace(1) %at, align 8
  ret void
}

; lavapipe loses a vector that one phi of a header passes to another.
define spir_kernel void @chained_vector_phis(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr <2 x i32>, ptr addrspace(1) %data, i64 %id
  %narrow = trunc i64 %id to i32
  %trips = and i32 %narrow, 3
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next.count, %loop ]
  %value = phi <2 x i32> [ zeroinitializer, %entry ], [ %next, %loop ]
  %next = xor <2 x i32> %value, <i32 -11, i32 7>
  %next.count = add i32 %count, 1
  %again = icmp ult i32 %count, %trips
  br i1 %again, label %loop, label %done
done:
  %sum = mul <2 x i32> %value, <i32 3, i32 5>
  %both = add <2 x i32> %sum, %next
  store <2 x i32> %both, ptr addrspace(1) %at
  ret void
}

; SwiftShader inlines this, and would fold SMax of two words as unsigned.
define internal spir_func i32 @larger(i32 %a, i32 %b) noinline {
  %r = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %r
}

define spir_kernel void @signed_maximum(ptr addrspace(1) %out) {
  %r = call spir_func i32 @larger(i32 5, i32 -7)
  store i32 %r, ptr addrspace(1) %out
  ret void
}
