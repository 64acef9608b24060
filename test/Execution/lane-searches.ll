; The loop vectorizer makes these of a loop that leaves early, or keeps its last match.
;
; RUN: spvfit run %s --on swiftshader --global 1 -a i64:0,0,7,0,9,0 | FileCheck %s --check-prefix=SOME
; SOME: data: 2 9
; RUN: spvfit run %s --on swiftshader --global 1 -a i64:zeros:6 | FileCheck %s --check-prefix=NONE
; NONE: data: 6 -1

define spir_kernel void @k(ptr addrspace(1) %data) {
  %lanes = load <6 x i64>, ptr addrspace(1) %data, align 8
  %set = icmp ne <6 x i64> %lanes, zeroinitializer
  %first = call i64 @llvm.experimental.cttz.elts(<6 x i1> %set, i1 false)
  %last = call i64 @llvm.experimental.vector.extract.last.active(<6 x i64> %lanes, <6 x i1> %set, i64 -1)
  store i64 %first, ptr addrspace(1) %data
  %second = getelementptr i64, ptr addrspace(1) %data, i32 1
  store i64 %last, ptr addrspace(1) %second
  ret void
}
