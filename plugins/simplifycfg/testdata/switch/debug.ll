; options: switch-to-arithmetic

; x keeps its value throughout. Only one arm assigns y, so after the arms are gone it is unknown.
; run: @scale(i32 2) == 30
define i32 @scale(i32 %x) !dbg !3 {
entry:
    #dbg_value(i32 %x, !5, !DIExpression(), !7)
  switch i32 %x, label %join [
    i32 0, label %zero
    i32 1, label %one
    i32 2, label %two
  ], !dbg !7
zero:
  br label %join
one:
    #dbg_value(i32 1, !6, !DIExpression(), !7)
  br label %join
two:
  br label %join
join:
  %r = phi i32 [ -1, %entry ], [ 10, %zero ], [ 20, %one ], [ 30, %two ]
  ret i32 %r, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "scale.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "scale", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocalVariable(name: "y", scope: !3)
!7 = !DILocation(line: 1, scope: !3)
