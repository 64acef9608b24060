; Atomics on bytes and shorts that share words, and the 64-bit ones that split.
; Contended updates commute, so their order does not show.
;
; RUN: spvfit-compare %s --on=plain,native,arithmetic

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @contended_bytes(ptr addrspace(1) %in, ptr addrspace(1) %bins) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i8, ptr addrspace(1) %in, i64 %id
  %v = load i8, ptr addrspace(1) %from
  %bin = urem i64 %id, 5
  %p0 = getelementptr i8, ptr addrspace(1) %bins, i64 %bin
  %p1 = getelementptr i8, ptr addrspace(1) %p0, i64 5
  %p2 = getelementptr i8, ptr addrspace(1) %p1, i64 5
  %p3 = getelementptr i8, ptr addrspace(1) %p2, i64 5
  %p4 = getelementptr i8, ptr addrspace(1) %p3, i64 5
  %r0 = atomicrmw sub ptr addrspace(1) %p0, i8 %v monotonic
  %r1 = atomicrmw xor ptr addrspace(1) %p1, i8 %v acq_rel
  %r2 = atomicrmw min ptr addrspace(1) %p2, i8 %v seq_cst
  %r3 = atomicrmw umax ptr addrspace(1) %p3, i8 %v release
  %r4 = atomicrmw uinc_wrap ptr addrspace(1) %p4, i8 9 acquire
  ret void
}

; Each invocation has a short of its own, so the results are known too.
define spir_kernel void @results(ptr addrspace(1) %cells, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i16, ptr addrspace(1) %cells, i64 %id
  %v = trunc i64 %id to i16
  %r0 = atomicrmw add ptr addrspace(1) %p, i16 -12345 monotonic
  %r1 = atomicrmw and ptr addrspace(1) %p, i16 -3 monotonic
  %r2 = atomicrmw or ptr addrspace(1) %p, i16 %v monotonic
  %r3 = atomicrmw nand ptr addrspace(1) %p, i16 %r0 monotonic
  %r4 = atomicrmw xchg ptr addrspace(1) %p, i16 %v monotonic
  %even = and i16 %v, -2
  %pair = cmpxchg ptr addrspace(1) %p, i16 %even, i16 %r1 acq_rel acquire
  %swapped = extractvalue { i16, i1 } %pair, 1
  %r5 = sext i1 %swapped to i16
  %r6 = load atomic i16, ptr addrspace(1) %p acquire, align 2
  fence seq_cst
  store atomic i16 %r3, ptr addrspace(1) %p release, align 2

  %s0 = insertelement <4 x i16> poison, i16 %r2, i32 0
  %s1 = insertelement <4 x i16> %s0, i16 %r4, i32 1
  %s2 = insertelement <4 x i16> %s1, i16 %r5, i32 2
  %s3 = insertelement <4 x i16> %s2, i16 %r6, i32 3
  %to = getelementptr <4 x i16>, ptr addrspace(1) %out, i64 %id
  store <4 x i16> %s3, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @floats(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr half, ptr addrspace(1) %out, i64 %id
  %v = uitofp i64 %id to half
  store atomic half 1.5, ptr addrspace(1) %p monotonic, align 2
  %r0 = atomicrmw fadd ptr addrspace(1) %p, half %v monotonic
  %r1 = atomicrmw fmax ptr addrspace(1) %p, half 20.0 monotonic
  ret void
}

define spir_kernel void @split(ptr addrspace(1) %in, ptr addrspace(1) %sums, ptr addrspace(1) %masks) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i64, ptr addrspace(1) %in, i64 %id
  %v = load i64, ptr addrspace(1) %from
  %bin = urem i64 %id, 3
  %sum = getelementptr i64, ptr addrspace(1) %sums, i64 %bin
  %r0 = atomicrmw add ptr addrspace(1) %sum, i64 %v monotonic
  %r1 = atomicrmw sub ptr addrspace(1) %sums, i64 4294967295 monotonic
  %mask = getelementptr i64, ptr addrspace(1) %masks, i64 %bin
  %r2 = atomicrmw xor ptr addrspace(1) %mask, i64 %v monotonic
  ret void
}
