; Every form of getelementptr, globals, and constant expressions.
;
; RUN: spvfit-compare %s --on=plain,native
; RUN: spvfit-compare %s -O2 --on=plain

target triple = "spir64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

%entry = type { i8, i64, [3 x i16], half }
@table = internal addrspace(2) constant [2 x %entry] [
  %entry { i8 1, i64 -81985529216486896, [3 x i16] [i16 2, i16 3, i16 4], half 0xH3E00 },
  %entry { i8 5, i64 1311768467463790320, [3 x i16] zeroinitializer, half 0xHC100 }]
@nibbles = internal addrspace(2) constant <8 x i4> <i4 1, i4 2, i4 3, i4 4, i4 5, i4 6, i4 7, i4 8>
@first = internal addrspace(2) constant [6 x i8] c"first\00"
@second = internal addrspace(2) constant [7 x i8] c"second\00"
@names = internal addrspace(2) constant [2 x ptr addrspace(2)]
  [ptr addrspace(2) @first, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @second, i64 2)]

define spir_kernel void @indices(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  ; Narrow indices are signed, and wide ones are cut.
  %middle = getelementptr i8, ptr addrspace(1) %in, i32 32768
  %narrow = trunc i64 %id to i5
  %wide = zext i64 %id to i128
  %row = getelementptr [5 x %entry], ptr addrspace(1) %middle, i5 %narrow, i128 3, i32 2
  %is.odd = trunc i64 %id to i1
  %cell = getelementptr i16, ptr addrspace(1) %row, i1 %is.odd
  %value = load i16, ptr addrspace(1) %cell
  %to = getelementptr <2 x i16>, ptr addrspace(1) %out, i128 %wide, i64 1
  store i16 %value, ptr addrspace(1) %to
  ret void
}

define spir_kernel void @vectors_of_pointers(ptr addrspace(1) %left, ptr addrspace(1) %right) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %one = insertelement <5 x ptr addrspace(1)> zeroinitializer, ptr addrspace(1) %left, i32 0
  %two = insertelement <5 x ptr addrspace(1)> %one, ptr addrspace(1) %right, i32 1
  %bases = shufflevector <5 x ptr addrspace(1)> %two, <5 x ptr addrspace(1)> poison, <5 x i32> <i32 0, i32 1, i32 1, i32 0, i32 1>
  %fields = getelementptr %entry, <5 x ptr addrspace(1)> %bases, i64 %id, i32 2, <5 x i16> <i16 0, i16 1, i16 2, i16 1, i16 0>
  %lane = urem i64 %id, 5
  %field = extractelement <5 x ptr addrspace(1)> %fields, i64 %lane
  %old = load i16, ptr addrspace(1) %field
  %new = mul i16 %old, 77
  store i16 %new, ptr addrspace(1) %field
  ret void
}

define spir_kernel void @globals(ptr addrspace(1) %out) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = and i64 %id, 1
  %from = getelementptr %entry, ptr addrspace(2) @table, i64 %row
  %entry = load %entry, ptr addrspace(2) %from
  %short = load i16, ptr addrspace(2) getelementptr ([2 x %entry], ptr addrspace(2) @table, i64 0, i64 0, i32 2, i64 1)
  %word = load i32, ptr addrspace(2) @nibbles
  %distance = add i64 %id, sub (i64 ptrtoint (ptr addrspace(2) getelementptr (%entry, ptr addrspace(2) @table, i64 1) to i64),
                                i64 ptrtoint (ptr addrspace(2) @table to i64))
  %name.at = getelementptr ptr addrspace(2), ptr addrspace(2) @names, i64 %row
  %name = load ptr addrspace(2), ptr addrspace(2) %name.at
  %column = urem i64 %id, 5
  %letter.at = getelementptr i8, ptr addrspace(2) %name, i64 %column
  %letter = load i8, ptr addrspace(2) %letter.at

  %r0 = insertvalue { %entry, i16, i32, i64, i8 } poison, %entry %entry, 0
  %r1 = insertvalue { %entry, i16, i32, i64, i8 } %r0, i16 %short, 1
  %r2 = insertvalue { %entry, i16, i32, i64, i8 } %r1, i32 %word, 2
  %r3 = insertvalue { %entry, i16, i32, i64, i8 } %r2, i64 %distance, 3
  %r4 = insertvalue { %entry, i16, i32, i64, i8 } %r3, i8 %letter, 4
  %to = getelementptr { %entry, i16, i32, i64, i8 }, ptr addrspace(1) %out, i64 %id
  store { %entry, i16, i32, i64, i8 } %r4, ptr addrspace(1) %to
  ret void
}
