target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; Neither counter exists afterwards, and no record may describe one by another value.
; run: @described(i32 3, i32 4)
define i32 @described(i32 %n, i32 %m) !dbg !3 {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
    #dbg_value(i32 %i, !5, !DIExpression(), !8)
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
    #dbg_value(i32 %j, !6, !DIExpression(), !8)
  %x = add nsw i32 %row, %j
    #dbg_value(i32 %x, !7, !DIExpression(), !8)
  call void @use(i32 %x), !dbg !8
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "nest.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "described", scope: !1, file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "i", scope: !3, type: !4)
!6 = !DILocalVariable(name: "j", scope: !3, type: !4)
!7 = !DILocalVariable(name: "x", scope: !3, type: !4)
!8 = !DILocation(line: 3, scope: !3)
