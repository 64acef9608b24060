; Signatures, calls, phis and switches on illegal types.
;
; RUN: spvfit-compare %s --on=plain,newest,native

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define internal spir_func { i65, <6 x i8>, i1 } @mixed(i3 %tag, <6 x i8> %bytes, [2 x i65] %pair) noinline {
entry:
  %low = extractvalue [2 x i65] %pair, 0
  %high = extractvalue [2 x i65] %pair, 1
  switch i3 %tag, label %done [ i3 -1, label %sum
                                i3 -4, label %sum
                                i3 2, label %wide ]
sum:
  %total = add i65 %low, %high
  %doubled = add <6 x i8> %bytes, %bytes
  br label %done
wide:
  %key = shl i65 %high, 63
  switch i65 %key, label %done [ i65 -18446744073709551616, label %sum
                                 i65 0, label %sum ]
done:
  %number = phi i65 [ %total, %sum ], [ %key, %wide ], [ -5, %entry ]
  %lanes = phi <6 x i8> [ %doubled, %sum ], [ %bytes, %wide ], [ splat (i8 9), %entry ]
  %is.negative = icmp slt i65 %number, 0
  %r0 = insertvalue { i65, <6 x i8>, i1 } poison, i65 %number, 0
  %r1 = insertvalue { i65, <6 x i8>, i1 } %r0, <6 x i8> %lanes, 1
  %r2 = insertvalue { i65, <6 x i8>, i1 } %r1, i1 %is.negative, 2
  ret { i65, <6 x i8>, i1 } %r2
}

define spir_kernel void @calls(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %from = getelementptr i256, ptr addrspace(1) %in, i64 %id
  %bits = load i256, ptr addrspace(1) %from, align 8
  %low = trunc i256 %bits to i65
  %upper = lshr i256 %bits, 100
  %high = trunc i256 %upper to i65
  %bytes = load <6 x i8>, ptr addrspace(1) %from, align 8
  %tag = trunc i64 %id to i3
  %p0 = insertvalue [2 x i65] poison, i65 %low, 0
  %p1 = insertvalue [2 x i65] %p0, i65 %high, 1
  %r = call spir_func { i65, <6 x i8>, i1 } @mixed(i3 %tag, <6 x i8> %bytes, [2 x i65] %p1)
  %number = extractvalue { i65, <6 x i8>, i1 } %r, 0
  %lanes = extractvalue { i65, <6 x i8>, i1 } %r, 1
  %flag = extractvalue { i65, <6 x i8>, i1 } %r, 2
  %number.wide = zext i65 %number to i72
  %flag.byte = sext i1 %flag to i8
  %to = getelementptr [16 x i8], ptr addrspace(1) %out, i64 %id
  store i72 %number.wide, ptr addrspace(1) %to, align 8
  %to.lanes = getelementptr i8, ptr addrspace(1) %to, i64 9
  store <6 x i8> %lanes, ptr addrspace(1) %to.lanes, align 1
  %to.flag = getelementptr i8, ptr addrspace(1) %to, i64 15
  store i8 %flag.byte, ptr addrspace(1) %to.flag
  ret void
}

; More words than a SPIR-V function can have parameters.
define internal spir_func <300 x i8> @many(<300 x i8> %bytes) noinline {
  %r = sub <300 x i8> splat (i8 3), %bytes
  ret <300 x i8> %r
}

define spir_kernel void @many_parameters(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr [300 x i8], ptr addrspace(1) %data, i64 %id
  %bytes = load <300 x i8>, ptr addrspace(1) %at, align 4
  %r = call spir_func <300 x i8> @many(<300 x i8> %bytes)
  store <300 x i8> %r, ptr addrspace(1) %at, align 4
  ret void
}

; The phis swap, and the invocations leave the loop at different times.
define spir_kernel void @carried(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr [4 x i64], ptr addrspace(1) %data, i64 %id
  br label %loop
loop:
  %state = phi { i40, i40 } [ { i40 1, i40 2 }, %entry ], [ %next, %loop ]
  %round = phi i7 [ 0, %entry ], [ %round.next, %loop ]
  %a = extractvalue { i40, i40 } %state, 0
  %b = extractvalue { i40, i40 } %state, 1
  %slot = and i7 %round, 3
  %from = getelementptr i64, ptr addrspace(1) %at, i7 %slot
  %loaded = load i40, ptr addrspace(1) %from
  %sum = add i40 %a, %loaded
  %n0 = insertvalue { i40, i40 } %state, i40 %b, 0
  %next = insertvalue { i40, i40 } %n0, i40 %sum, 1
  %round.next = add i7 %round, 1
  %limit = trunc i64 %id to i7
  %more = icmp ult i7 %round, %limit
  br i1 %more, label %loop, label %done
done:
  %mixed = xor i40 %loaded, %b
  store i40 %mixed, ptr addrspace(1) %at
  ret void
}
