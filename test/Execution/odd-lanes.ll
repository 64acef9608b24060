; LLVM 22's optimizer gets these wrong, and its code generator for the CPU the first.
;
; RUN: spvfit run %s -O2 --kernel ragged --on swiftshader --global 1 -a u8:zeros:4 | FileCheck %s --check-prefix=RAGGED
; RAGGED: out: 5 2 5 2
; RUN: spvfit run %s -O2 --kernel splats --on swiftshader --global 1 -a u16:1,2,3,4,5,6 | FileCheck %s --check-prefix=SPLATS
; SPLATS: data: 1 1 1 1 1 1
; RUN: spvfit run %s -O2 --kernel lane --on swiftshader --global 1 -a u8:0,1,2,3,4,5,6,7,8,9,10,11 -a 1 \
; RUN:   | FileCheck %s --check-prefix=LANE
; LANE: data: 3 4 5 3 4 5 6

define spir_kernel void @ragged(ptr addrspace(1) %out) {
  %lanes = bitcast <6 x i2> <i2 1, i2 1, i2 1, i2 1, i2 1, i2 1> to <4 x i3>
  %bytes = zext <4 x i3> %lanes to <4 x i8>
  store <4 x i8> %bytes, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @splats(ptr addrspace(1) %data) {
  %first = load i24, ptr addrspace(1) %data, align 4
  %one = insertelement <4 x i24> poison, i24 %first, i32 0
  %four = shufflevector <4 x i24> %one, <4 x i24> poison, <4 x i32> zeroinitializer
  %bits = bitcast <4 x i24> %four to i96
  %short = trunc i96 %bits to i16
  %lowest = insertelement <6 x i16> poison, i16 %short, i32 0
  %six = shufflevector <6 x i16> %lowest, <6 x i16> poison, <6 x i32> zeroinitializer
  store <6 x i16> %six, ptr addrspace(1) %data, align 4
  ret void
}

define spir_kernel void @lane(ptr addrspace(1) %data, i32 noundef %index) {
  %lanes = load <3 x i24>, ptr addrspace(1) %data, align 4
  %valid = and i32 %index, 1
  %chosen = extractelement <3 x i24> %lanes, i32 %valid
  store i24 %chosen, ptr addrspace(1) %data, align 4
  ret void
}
