; Intrinsics that become shuffles or wider arithmetic, and hints.
;
; RUN: spvfit-compare %s

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

define spir_kernel void @shuffles(ptr addrspace(1) %data) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr <8 x i16>, ptr addrspace(1) %data, i64 %id
  %row = load <8 x i16>, ptr addrspace(1) %at
  %halves = call { <4 x i16>, <4 x i16> } @llvm.vector.deinterleave2(<8 x i16> %row)
  %odd = extractvalue { <4 x i16>, <4 x i16> } %halves, 1
  %upper = call <4 x i16> @llvm.vector.extract(<8 x i16> %row, i64 4)
  %reversed = call <4 x i16> @llvm.vector.reverse(<4 x i16> %upper)
  %woven = call <8 x i16> @llvm.vector.interleave2(<4 x i16> %reversed, <4 x i16> %odd)
  %steps = call <2 x i16> @llvm.stepvector()
  %r = call <8 x i16> @llvm.vector.insert(<8 x i16> %woven, <2 x i16> %steps, i64 6)
  store <8 x i16> %r, ptr addrspace(1) %at
  ret void
}

define spir_kernel void @fixed_point(ptr addrspace(1) %data) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %is.first = icmp eq i64 %id, 0
  %rarely = call i1 @llvm.expect(i1 %is.first, i1 false)
  br i1 %rarely, label %idle, label %work
idle:
  call void @llvm.donothing()
  br label %work
work:
  %at = getelementptr [4 x i32], ptr addrspace(1) %data, i64 %id
  %in = load <4 x i32>, ptr addrspace(1) %at
  %a = extractelement <4 x i32> %in, i32 0
  %b = extractelement <4 x i32> %in, i32 1
  %p0 = call i32 @llvm.smul.fix(i32 %a, i32 %b, i32 31)
  %p1 = call i32 @llvm.smul.fix.sat(i32 %a, i32 %b, i32 28)
  %p2 = call i32 @llvm.umul.fix.sat(i32 %a, i32 %b, i32 30)
  %r0 = insertelement <4 x i32> %in, i32 %p0, i32 0
  %r1 = insertelement <4 x i32> %r0, i32 %p1, i32 1
  %r2 = insertelement <4 x i32> %r1, i32 %p2, i32 2
  store <4 x i32> %r2, ptr addrspace(1) %at
  ret void
}
