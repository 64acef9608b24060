; Frozen poison is some value of its type, whatever was known of the bits before.
;
; RUN: spvfit run %s --on swiftshader --global 1 -a i32:9,9,9 -a 0 | FileCheck %s
; CHECK: out: 0 0 0{{$}}

target triple = "spir64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %out, i32 %zero) {
  %poison = call i32 @llvm.ctlz.i32(i32 %zero, i1 true)

  %wide = zext i32 %poison to i64
  %wide.frozen = freeze i64 %wide
  %wide.masked = and i64 %wide.frozen, 31
  %a = trunc i64 %wide.masked to i32

  %word.frozen = freeze i32 %poison
  %extended = zext i32 %word.frozen to i64
  %word.masked = and i64 %extended, 31
  %b = trunc i64 %word.masked to i32

  %narrow = trunc i32 %poison to i5
  %narrow.frozen = freeze i5 %narrow
  %c = zext i5 %narrow.frozen to i32

  %r0 = insertelement <3 x i32> poison, i32 %a, i32 0
  %r1 = insertelement <3 x i32> %r0, i32 %b, i32 1
  %r2 = insertelement <3 x i32> %r1, i32 %c, i32 2
  %past.31 = lshr <3 x i32> %r2, splat (i32 5)
  store <3 x i32> %past.31, ptr addrspace(1) %out
  ret void
}
