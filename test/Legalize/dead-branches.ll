; Removing a dead branch leaves blocks that nothing reaches.
;
; RUN: spvfit %s --emit llvm | FileCheck %s --implicit-check-not=mul
; CHECK: store i32 1

define spir_kernel void @k(ptr addrspace(1) %out, i64 %a) {
entry:
  %is.zero = icmp eq i64 %a, 0
  br i1 %is.zero, label %left, label %right
left:
  %square = mul i64 %a, %a
  br label %join
right:
  br label %join
join:
  %unused = phi i64 [ %square, %left ], [ 0, %right ]
  store i32 1, ptr addrspace(1) %out
  ret void
}
