; The loop vectorizer turns the inner exit into a search through lanes.
;
; RUN: spvfit run %s -O2 --on swiftshader --global 1 -a u8:0 | FileCheck %s
; CHECK: rounds: 4
target triple = "spir64"

define spir_kernel void @k(ptr addrspace(1) %rounds) {
entry:
  br label %outer
outer:
  %roundSoFar = phi i8 [ 0, %entry ], [ %round, %inner ]
  %countSoFar = phi i160 [ 0, %entry ], [ %nextCount, %inner ]
  br label %inner
inner:
  %round = phi i8 [ %roundSoFar, %outer ], [ %nextRound, %again ]
  %count = phi i160 [ %countSoFar, %outer ], [ %nextCount, %again ]
  %nextCount = add i160 %count, 1
  %restarts = icmp ult i160 %nextCount, 3
  br i1 %restarts, label %outer, label %again
again:
  %nextRound = add i8 %round, 1
  %goesOn = icmp ult i8 %nextRound, 4
  br i1 %goesOn, label %inner, label %done
done:
  store i8 %nextRound, ptr addrspace(1) %rounds
  ret void
}
