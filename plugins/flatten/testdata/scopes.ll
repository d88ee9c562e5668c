target datalayout = "e-i64:64-n8:16:32:64"

; The copy of the loop declares a scope of its own, so the accesses after the loop lose
; their claims about the original's. The claim about another scope stays.
define void @scope_outlives_nest(i64 %n, i64 %m, ptr %p, ptr %q) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i8 1, ptr %p, !alias.scope !0
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, %m
  br i1 %more, label %inner, label %end ; want "behind a run-time test"
end:
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  store i8 2, ptr %p, !alias.scope !0, !noalias !3
  store i8 3, ptr %q, !noalias !0
  ret void
}

declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4}
!4 = distinct !{!4, !2}
