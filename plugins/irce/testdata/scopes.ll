target datalayout = "e-i64:64-n8:16:32:64"

; The copy of the loop declares a scope of its own, so the accesses after the loop lose
; their claims about the original's. The claim about another scope stays.
define void @scope_outlives_loop(i64 %n, i64 %len, ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "removed 1 range check with one test"
latch:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  store i8 1, ptr %p, !alias.scope !0
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail()
  ret void
done:
  store i8 2, ptr %p, !alias.scope !0, !noalias !3
  store i8 3, ptr %q, !noalias !0
  ret void
}

declare void @fail() cold
declare void @llvm.experimental.noalias.scope.decl(metadata)

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{!4}
!4 = distinct !{!4, !2}
