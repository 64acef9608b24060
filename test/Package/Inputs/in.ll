target triple = "spirv64-unknown-unknown"

define spir_kernel void @third(ptr addrspace(1) %p) {
  %word = load i32, ptr addrspace(1) %p
  %narrow = trunc i32 %word to i31
  %third = sdiv i31 %narrow, 3
  %result = sext i31 %third to i32
  store i32 %result, ptr addrspace(1) %p
  ret void
}
