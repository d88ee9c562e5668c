; Opaque pointers, debug information, a loop, a switch and a quoted name.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]

declare void @use(i32)

define i32 @eighth(i32 %x) !dbg !3 {
  %q = udiv i32 %x, 8, !dbg !5
  ret i32 %q, !dbg !5
}

define i32 @"sum of; \22all\22"(i64 %n) {
entry:
  %total = alloca i32, align 4
  store i32 0, ptr %total, align 4
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds [4 x i32], ptr @table, i64 0, i64 %i
  %v = load i32, ptr %p, align 4
  %old = load i32, ptr %total, align 4
  %new = add nsw i32 %old, %v
  store i32 %new, ptr %total, align 4
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %new
}

define void @pick(i32 %0) {
  switch i32 %0, label %4 [
    i32 0, label %2
    i32 1, label %3
  ]

2:
  call void @use(i32 0)
  br label %4

3:
  br label %4

4:
  %5 = mul i32 %0, 4
  call void @use(i32 %5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "sample.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "eighth", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 2, column: 12, scope: !3)
