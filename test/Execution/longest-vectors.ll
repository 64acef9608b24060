; The longest vectors.
;
; RUN: spvfit-compare %s --on=plain --bytes=131072

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @bytes(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr <1024 x i8>, ptr addrspace(1) %in, i64 %id
  %row = load <1024 x i8>, ptr addrspace(1) %from, align 16
  %sum = call i8 @llvm.vector.reduce.add(<1024 x i8> %row)
  %is.negative = icmp slt <1024 x i8> %row, zeroinitializer
  %signs = bitcast <1024 x i1> %is.negative to i1024
  %to = getelementptr [33 x i32], ptr addrspace(1) %out, i64 %id
  store i1024 %signs, ptr addrspace(1) %to, align 4
  %to.sum = getelementptr i8, ptr addrspace(1) %to, i64 128
  store i8 %sum, ptr addrspace(1) %to.sum
  ret void
}
