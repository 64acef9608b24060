; Names that WGSL reserves or forbids, or that would hide what the text needs.
; RUN: %run %s
; RUN: FileCheck %s < %t.json
; RUN: spvfit %s --emit wgsl --reflect %t.names.json -o %t.wgsl && FileCheck %s --check-prefix=WGSL < %t.names.json
; CHECK: "name": "select"
; WGSL: "wgslName": "select_"
; WGSL: "wgslName": "filter_"
; WGSL: "wgslName": "transpose"
; WGSL: "wgslName": "kernel2_x_"
; PY: entry, size, buffers = "select", 4, {0: np.uint32([1, 2, 3, 4]), 1: np.uint32([9]), 2: np.zeros(4, np.uint32), 3: np.uint32([2])}
; PY: want = {2: np.uint32([9, 2, 2, 2])}
target triple = "spirv32-unknown-unknown"
declare spir_func i32 @_Z13get_global_idj(i32)

define internal spir_func i32 @"min\0A// */"(i32 %u32, i32 %let) noinline {
  %least = call i32 @llvm.umin.i32(i32 %u32, i32 %let)
  ret i32 %least
}

define spir_kernel void @select(ptr addrspace(1) %loop, ptr addrspace(1) %"__a b\22", ptr addrspace(1) %"\D1\8F", i32 %storage) {
  %i = call spir_func i32 @_Z13get_global_idj(i32 0)
  %from = getelementptr i32, ptr addrspace(1) %loop, i32 %i
  %x = load i32, ptr addrspace(1) %from
  %other = load i32, ptr addrspace(1) %"__a b\22"
  %least = call spir_func i32 @"min\0A// */"(i32 %x, i32 %storage)
  %isFirst = icmp eq i32 %i, 0
  %y = select i1 %isFirst, i32 %other, i32 %least
  %to = getelementptr i32, ptr addrspace(1) %"\D1\8F", i32 %i
  store i32 %y, ptr addrspace(1) %to
  ret void
}
define spir_kernel void @filter() { ret void }
define spir_kernel void @transpose() { ret void }
define spir_kernel void @"2 x!"() { ret void }
