; SwiftShader's optimizer crashed on a store to a variable whose initializer was OpConstantNull.
;
; RUN: spvfit run %s --on swiftshader --global 1 -a u32:0,7 | FileCheck %s
; CHECK: 11 7

@count = internal global i32 0

define spir_kernel void @k(ptr addrspace(1) %p) {
  store volatile i32 4, ptr @count
  store volatile i32 4, ptr @count
  %count = load volatile i32, ptr @count
  %second = getelementptr i32, ptr addrspace(1) %p, i32 1
  %more = load i32, ptr addrspace(1) %second
  %sum = add i32 %count, %more
  store i32 %sum, ptr addrspace(1) %p
  ret void
}
