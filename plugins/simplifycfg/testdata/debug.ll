; Debug information stays truthful.
; options: hoist-common-insts

declare void @note(i32)

; The addition loses its location, and y, which only one path assigned, is optimised out.
; fires: speculated-triangle
define i32 @speculated(i1 %c, i32 %x) !dbg !10 {
entry:
    #dbg_value(i32 0, !11, !DIExpression(), !12)
  br i1 %c, label %left, label %join, !dbg !12
left:
  %a = add i32 %x, 1, !dbg !13
    #dbg_value(i32 %a, !11, !DIExpression(), !13)
  br label %join, !dbg !13
join:
  %r = phi i32 [ %a, %left ], [ %x, %entry ]
  ret i32 %r, !dbg !14
}

; The call gets line 0, and the record that both arms have goes with it.
; fires: hoisted
define void @hoisted(i1 %c, i32 %x) !dbg !20 {
entry:
  br i1 %c, label %left, label %right, !dbg !22
left:
    #dbg_value(i32 %x, !21, !DIExpression(), !22)
  call void @note(i32 0), !dbg !23
    #dbg_value(i32 1, !21, !DIExpression(), !23)
  call void @note(i32 1), !dbg !23
  ret void, !dbg !22
right:
    #dbg_value(i32 %x, !21, !DIExpression(), !22)
  call void @note(i32 0), !dbg !24
  call void @note(i32 2), !dbg !24
  ret void, !dbg !22
}

; No record describes the inverted compare, and z has its value only where it was assigned.
; fires: common-dest
define void @inverted(i32 %x, i32 %y) !dbg !30 {
entry:
  %c = icmp slt i32 %x, 5, !dbg !32
    #dbg_value(i1 %c, !31, !DIExpression(), !32)
  br i1 %c, label %second, label %out, !dbg !32
second:
  %d = icmp sgt i32 %y, 5, !dbg !32
    #dbg_value(i32 %y, !33, !DIExpression(), !32)
  br i1 %d, label %out, label %then, !dbg !32
then:
  call void @note(i32 1), !dbg !32
  br label %out, !dbg !32
out:
  ret void, !dbg !32
}

; The assignment follows the stored value.
; fires: speculated-store
define void @assigned(i1 %c, ptr %p) !dbg !40 {
entry:
  store i32 1, ptr %p, !dbg !42
  br i1 %c, label %left, label %join, !dbg !42
left:
  store i32 2, ptr %p, !dbg !42, !DIAssignID !43
    #dbg_assign(i32 2, !41, !DIExpression(), !43, ptr %p, !DIExpression(), !42)
  br label %join, !dbg !42
join:
  ret void, !dbg !42
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "debug.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!10 = distinct !DISubprogram(name: "speculated", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!11 = !DILocalVariable(name: "y", scope: !10, type: !4)
!12 = !DILocation(line: 1, scope: !10)
!13 = !DILocation(line: 2, scope: !10)
!14 = !DILocation(line: 3, scope: !10)
!20 = distinct !DISubprogram(name: "hoisted", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!21 = !DILocalVariable(name: "y", scope: !20, type: !4)
!22 = !DILocation(line: 11, scope: !20)
!23 = !DILocation(line: 12, scope: !20)
!24 = !DILocation(line: 13, scope: !20)
!30 = distinct !DISubprogram(name: "inverted", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!31 = !DILocalVariable(name: "small", scope: !30, type: !4)
!32 = !DILocation(line: 21, scope: !30)
!33 = !DILocalVariable(name: "z", scope: !30, type: !4)
!40 = distinct !DISubprogram(name: "assigned", file: !1, type: !3, unit: !0, spFlags: DISPFlagDefinition)
!41 = !DILocalVariable(name: "y", scope: !40, type: !4)
!42 = !DILocation(line: 31, scope: !40)
!43 = distinct !DIAssignID()
