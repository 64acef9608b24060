; The input's own locations survive, in the output and in diagnostics.
;
; RUN: spvfit %s --emit llvm | FileCheck %s
; RUN: sed s/monotonic/seq_cst/ %s > %t.ll
; RUN: %refused spvfit %t.ll -o %t.spv | FileCheck %s --check-prefix=ERROR

target triple = "spir64-unknown-unknown"

; CHECK: call i32 @spvfit.mul.high({{.*}}), !dbg [[PLACE:![0-9]+]]
; CHECK: [[PLACE]] = !DILocation(line: 41, column: 7
; ERROR: original.jl:42:9: error: cannot compile 'atomicrmw
define spir_kernel void @k(ptr addrspace(1) %out, i64 %a) !dbg !3 {
  %square = mul i64 %a, %a, !dbg !5
  %old = atomicrmw add ptr addrspace(1) %out, i64 %square monotonic, !dbg !6
  ret void, !dbg !6
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Julia, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "original.jl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 40, type: !4, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 41, column: 7, scope: !3)
!6 = !DILocation(line: 42, column: 9, scope: !3)
