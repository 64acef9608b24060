; Workgroup variables with initial values, and narrow atomics on them.
;
; RUN: spvfit run %s --on swiftshader --kernel initial --global 4 -a u16:zeros:4 | FileCheck %s --check-prefix=INITIAL
; RUN: spvfit run %s --on llvmpipe %native --kernel initial --global 4 -a u16:zeros:4 | FileCheck %s --check-prefix=INITIAL
; INITIAL: out: 13 23 33 43

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32)

@tens = internal addrspace(3) global [4 x i16] [i16 10, i16 20, i16 30, i16 40]
@highest = internal addrspace(3) global i8 0

define spir_kernel void @initial(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z12get_local_idj(i32 0)
  %byte = trunc i64 %id to i8
  %old = atomicrmw umax ptr addrspace(3) @highest, i8 %byte monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %top = load i8, ptr addrspace(3) @highest
  %from = getelementptr i16, ptr addrspace(3) @tens, i64 %id
  %ten = load i16, ptr addrspace(3) %from
  %unit = zext i8 %top to i16
  %sum = add i16 %ten, %unit
  %to = getelementptr i16, ptr addrspace(1) %out, i64 %id
  store i16 %sum, ptr addrspace(1) %to
  ret void
}
