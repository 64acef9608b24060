; LLVM's VectorCombine loads one lane as an element of an array, which pads i24 to 4 bytes.
;
; RUN: spvfit run %s -O2 --on swiftshader --global 1 -a u8:1,0,0,0,1,2,3,4,5,6,7,8,9 | FileCheck %s
; CHECK: data: 4 5 6 0 1
target triple = "spir"

define spir_kernel void @k(ptr addrspace(1) %data) {
  %choice = load i24, ptr addrspace(1) %data, align 4
  %at = getelementptr inbounds i8, ptr addrspace(1) %data, i32 4
  %vector = load <3 x i24>, ptr addrspace(1) %at, align 4
  %index = and i24 %choice, 1
  %lane = extractelement <3 x i24> %vector, i24 %index
  store i24 %lane, ptr addrspace(1) %data, align 4
  ret void
}
