; What only LLVM 14 spells: typed pointers, debug calls and many constant expressions.
%node = type { i32, %node* }

@head = global %node zeroinitializer
@table = constant { [2 x i8*] } { [2 x i8*] [i8* null, i8* bitcast (%node* @head to i8*)] }

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.memset.p0i8.i64(i8* nocapture writeonly, i8, i64, i1 immarg)

define i32 @second(%node* %n, i32 (i8**)* %f) !dbg !2 {
  call void @llvm.dbg.value(metadata %node* %n, metadata !4, metadata !DIExpression()), !dbg !5
  %1 = getelementptr inbounds %node, %node* %n, i64 0, i32 1
  %2 = load %node*, %node** %1, align 8
  %3 = bitcast %node* %2 to i8*
  call void @llvm.memset.p0i8.i64(i8* align 8 %3, i8 0, i64 16, i1 false)
  %4 = call i32 %f(i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1))
  %5 = add i32 %4, zext (i1 icmp eq (i64 and (i64 ptrtoint (%node* @head to i64), i64 64), i64 0) to i32)
  ret i32 %5
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!6}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "typed.c", directory: "/")
!2 = distinct !DISubprogram(name: "second", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!3 = !DISubroutineType(types: !{})
!4 = !DILocalVariable(name: "n", scope: !2, file: !1, line: 1)
!5 = !DILocation(line: 1, scope: !2)
!6 = !{i32 2, !"Debug Info Version", i32 3}
