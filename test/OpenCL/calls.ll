; A kernel that is called, with an argument that changes type, and an intrinsic
; that LLVM's back end lacks.
;
; REQUIRES: pocl
; RUN: spvfit run %s --target-env opencl2.2 --capabilities Float64 --kernel caller --global 1 \
; RUN:   -a i64:0 | FileCheck %s --check-prefix=CALLER
; CALLER: out: -3
; RUN: spvfit run %s --target-env opencl2.2 --capabilities Float64 --kernel powers --global 1 \
; RUN:   -a f64:300,-300 | FileCheck %s --check-prefix=POWERS
; POWERS: out: {{1(\.0{15}[0-9])?e\+300 1(\.0{15}[0-9])?e-300}}

target triple = "spir64-unknown-unknown"

define spir_kernel void @called(ptr addrspace(1) %out, i33 %x) {
  %wide = sext i33 %x to i64
  store i64 %wide, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @caller(ptr addrspace(1) %out) {
  call spir_func void @called(ptr addrspace(1) %out, i33 -3)
  ret void
}

define spir_kernel void @powers(ptr addrspace(1) %out) {
  %x = load <2 x double>, ptr addrspace(1) %out
  %r = call <2 x double> @llvm.exp10.v2f64(<2 x double> %x)
  store <2 x double> %r, ptr addrspace(1) %out
  ret void
}
