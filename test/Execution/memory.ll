; Loads and stores of any size and alignment. Neighbouring invocations write
; into the same words, so a store that is not confined to its bytes shows.
;
; RUN: spvfit-compare %s --on=plain,oldest,newest,native,arithmetic,storage

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @bytes_and_shorts(ptr addrspace(1) %in, ptr addrspace(1) %bytes, ptr addrspace(1) %shorts) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i8, ptr addrspace(1) %in, i64 %id
  %short = load i16, ptr addrspace(1) %from, align 1
  %byte = trunc i16 %short to i8
  %to.byte = getelementptr i8, ptr addrspace(1) %bytes, i64 %id
  store i8 %byte, ptr addrspace(1) %to.byte
  %to.constant = getelementptr i8, ptr addrspace(1) %to.byte, i64 65
  store i8 -1, ptr addrspace(1) %to.constant
  %to.short = getelementptr i16, ptr addrspace(1) %shorts, i64 %id
  store i16 %short, ptr addrspace(1) %to.short
  ret void
}

define spir_kernel void @odd_records(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr [13 x i8], ptr addrspace(1) %in, i64 %id
  %record = load <{ i24, i8, i64 }>, ptr addrspace(1) %from, align 1
  %long = extractvalue <{ i24, i8, i64 }> %record, 2
  %wide = sext i64 %long to i88
  %product = mul i88 %wide, 1000003
  %to = getelementptr [11 x i8], ptr addrspace(1) %out, i64 %id
  store i88 %product, ptr addrspace(1) %to, align 1
  ret void
}

; Padding is not written, and a vector of three leaves its fourth lane alone.
%padded = type { i8, i16, [3 x i8], i64, <3 x i16>, <3 x float> }
define spir_kernel void @aggregates(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr %padded, ptr addrspace(1) %in, i64 %id
  %record = load %padded, ptr addrspace(1) %from, align 16
  %byte = extractvalue %padded %record, 2, 1
  %changed = insertvalue %padded %record, i8 %byte, 0
  %is.odd = trunc i64 %id to i1
  %chosen = select i1 %is.odd, %padded %changed, %padded zeroinitializer
  %frozen = freeze %padded %chosen
  %to = getelementptr %padded, ptr addrspace(1) %out, i64 %id
  store %padded %frozen, ptr addrspace(1) %to, align 16
  ret void
}

; Doubles move without Float64, signalling NaNs and all.
define spir_kernel void @doubles(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr <2 x double>, ptr addrspace(1) %in, i64 %id
  %pair = load <2 x double>, ptr addrspace(1) %from
  %swapped = shufflevector <2 x double> %pair, <2 x double> <double 0.1, double 0.2>, <2 x i32> <i32 1, i32 2>
  %to = getelementptr <2 x double>, ptr addrspace(1) %out, i64 %id
  store <2 x double> %swapped, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @private_bytes(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %scratch = alloca [24 x i8], align 8
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr <6 x i32>, ptr addrspace(1) %in, i64 %id
  %initial = load <6 x i32>, ptr addrspace(1) %from, align 4
  store <6 x i32> %initial, ptr %scratch, align 8
  %offset = and i64 %id, 15
  %inside = getelementptr i8, ptr %scratch, i64 %offset
  %old = load i40, ptr %inside, align 1
  %new = add i40 %old, 305419896
  store i40 %new, ptr %inside, align 1
  %final = load [3 x i64], ptr %scratch, align 8
  %to = getelementptr [3 x i64], ptr addrspace(1) %out, i64 %id
  store [3 x i64] %final, ptr addrspace(1) %to, align 8
  ret void
}

define spir_kernel void @masked(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %id.bits = trunc i64 %id to i6
  %mask = bitcast i6 %id.bits to <6 x i1>
  %from = getelementptr [6 x i16], ptr addrspace(1) %in, i64 %id
  %row = call <6 x i16> @llvm.masked.load(ptr addrspace(1) align 2 %from, <6 x i1> %mask, <6 x i16> splat (i16 7))
  %others = xor <6 x i1> %mask, <i1 1, i1 0, i1 0, i1 1, i1 0, i1 0>
  %base = getelementptr [6 x i16], ptr addrspace(1) %out, i64 %id
  %places = getelementptr i16, ptr addrspace(1) %base, <6 x i8> <i8 5, i8 4, i8 3, i8 2, i8 1, i8 0>
  call void @llvm.masked.scatter(<6 x i16> %row, <6 x ptr addrspace(1)> align 2 %places, <6 x i1> %others)
  ret void
}
