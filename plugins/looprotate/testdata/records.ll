declare i1 @found(i32)

; After the early exit the variable is %i, not the %next that takes its place at the bottom.
define void @early(i32 %n) !dbg !3 {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %go = icmp slt i32 %i, %n
  br i1 %go, label %body, label %done ; want "loop rotated"
body:
  %next = add i32 %i, 1
  %stop = call i1 @found(i32 %next)
  br i1 %stop, label %leave, label %latch
latch:
  br label %test
leave:
    #dbg_value(i32 %i, !5, !DIExpression(), !6)
  ret void
done:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "early.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "early", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "i", scope: !3, type: !7)
!6 = !DILocation(line: 2, scope: !3)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
