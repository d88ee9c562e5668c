declare void @visit(i32)

; Each copy says what the state is, and the cases see the counter of the copy that led to them.
; run: @f(i32 5)
define void @f(i32 %n) !dbg !3 {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
    #dbg_value(i32 %s, !5, !DIExpression(), !7)
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ], !dbg !7 ; want "threaded 2 states"
a:
    #dbg_value(i32 %i, !6, !DIExpression(), !7)
  call void @visit(i32 10), !dbg !7
  br label %tail
b:
    #dbg_value(i32 %i, !6, !DIExpression(), !7)
  call void @visit(i32 11), !dbg !7
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
    #dbg_value(i32 %next, !5, !DIExpression(), !7)
  %i.next = add i32 %i, 1, !dbg !7
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit, !prof !9
exit:
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "s", scope: !3, type: !8)
!6 = !DILocalVariable(name: "i", scope: !3, type: !8)
!7 = !DILocation(line: 2, scope: !3)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{!"branch_weights", i32 99, i32 1}
