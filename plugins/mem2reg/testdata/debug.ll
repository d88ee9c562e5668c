; x takes each value that its slot did. y lives past the slot's start, so no value describes it.
; run: @pick(i1 true) == 2
define i32 @pick(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
    #dbg_declare(ptr %x, !5, !DIExpression(), !7)
    #dbg_declare(ptr %x, !6, !DIExpression(DW_OP_plus_uconst, 2), !7)
  store i32 1, ptr %x, !dbg !7
  br i1 %c, label %then, label %join, !dbg !7

then:
  store i32 2, ptr %x, !dbg !7
  br label %join, !dbg !7

join:
  %result = load i32, ptr %x, !dbg !7
  ret i32 %result, !dbg !7
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pick.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pick", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "x", scope: !3)
!6 = !DILocalVariable(name: "y", scope: !3)
!7 = !DILocation(line: 1, scope: !3)
