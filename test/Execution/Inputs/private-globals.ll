; Globals as Clang writes them for C, with attributes that are meant for a CPU.
target triple = "spir64-unknown-unknown"

@left = internal global i16 0
@right = internal global [2 x i16] zeroinitializer
@places = internal constant [3 x ptr] [ptr @left, ptr null, ptr getelementptr (i16, ptr @right, i64 1)]

declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func void @put(i64 %slot, i16 %value) noinline nonlazybind uwtable "frame-pointer"="all" {
  %entry = getelementptr ptr, ptr @places, i64 %slot
  %place = load ptr, ptr %entry
  store i16 %value, ptr %place
  ret void
}

define spir_kernel void @k(ptr addrspace(1) %out) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %narrow = trunc i64 %i to i16
  %slot = and i64 %i, 2
  %other = xor i64 %slot, 2
  call spir_func void @put(i64 %slot, i16 %narrow)
  call spir_func void @put(i64 %other, i16 1000)
  %a = load i16, ptr @left
  %b = load i16, ptr getelementptr (i16, ptr @right, i64 1)
  %difference = sub i16 %a, %b
  %at = getelementptr i16, ptr addrspace(1) %out, i64 %i
  store i16 %difference, ptr addrspace(1) %at
  ret void
}
