; Pointers that become integers, and come back.
;
; RUN: spvfit-compare %s --on=plain,native
; RUN: spvfit-compare %s -O2 --on=plain

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

@a = internal addrspace(2) constant [2 x i32] [i32 10, i32 11]
@b = internal addrspace(2) constant [2 x i32] [i32 20, i32 21]

define internal spir_func i64 @address.of.b() noinline {
  ret i64 ptrtoint (ptr addrspace(2) @b to i64)
}

define spir_kernel void @from_a_helper(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %given = call spir_func i64 @address.of.b()
  %odd = trunc i64 %id to i1
  %address = select i1 %odd, i64 ptrtoint (ptr addrspace(2) @a to i64), i64 %given
  %from = inttoptr i64 %address to ptr addrspace(2)
  %value = load i32, ptr addrspace(2) %from
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @far_outside(ptr addrspace(1) %left, ptr addrspace(1) %right) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %odd = trunc i64 %id to i1
  %base = select i1 %odd, ptr addrspace(1) %left, ptr addrspace(1) %right
  %step = sub i64 %id, 32
  %distance = mul i64 %step, 1000000007
  %far = getelementptr i32, ptr addrspace(1) %base, i64 %distance
  %far.address = ptrtoint ptr addrspace(1) %far to i64
  %base.address = ptrtoint ptr addrspace(1) %base to i64
  %difference = sub i64 %far.address, %base.address
  %decoded = inttoptr i64 %far.address to ptr addrspace(1)
  %way.back = sub i64 0, %distance
  %back = getelementptr i32, ptr addrspace(1) %decoded, i64 %way.back
  %to = getelementptr i64, ptr addrspace(1) %back, i64 %id
  store i64 %difference, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @one_lane(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr i64, ptr addrspace(1) %out, i64 %id
  %vector = bitcast ptr addrspace(1) %at to <1 x ptr addrspace(1)>
  %moved = getelementptr i32, <1 x ptr addrspace(1)> %vector, i32 1
  %to = bitcast <1 x ptr addrspace(1)> %moved to ptr addrspace(1)
  store i32 5, ptr addrspace(1) %to
  ret void
}
