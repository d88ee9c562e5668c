declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @visit(i32)

; The scope lasts for one iteration. Its first declaration ends up in front of the
; loop, where it would promise that no store ever overlaps any load.
define void @scope(i1 %first, ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %s = phi i1 [ %first, %entry ], [ false, %a ], [ true, %b ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %s, label %a, label %b ; want "threaded 2 states"
a:
  %x = load i32, ptr %p, !alias.scope !0
  store i32 %x, ptr %q, !noalias !4
  br label %loop
b:
  %y = load i32, ptr %q, !alias.scope !0
  store i32 %y, ptr %p, !noalias !0
  br label %loop
}

; Only the inner loop must end, and nothing is left of it.
define void @melted() {
entry:
  br label %outer
outer:
  br label %loop
loop:
  %s = phi i32 [ 0, %outer ], [ 1, %a ], [ 2, %b ]
  switch i32 %s, label %outer [ i32 0, label %a  i32 1, label %b ] ; want "threaded 3 states"
a:
  br label %loop, !llvm.loop !5
b:
  br label %loop, !llvm.loop !5
}

; This loop is still the one that it was.
define void @kept() {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ 1, %a ], [ 0, %b ]
  switch i32 %s, label %b [ i32 0, label %a ] ; want "threaded 2 states"
a:
  call void @visit(i32 1)
  br label %loop, !llvm.loop !7
b:
  call void @visit(i32 2)
  br label %loop, !llvm.loop !7
}

!0 = !{!1}
!1 = distinct !{!1, !3}
!2 = distinct !{!2, !3}
!3 = distinct !{!3}
!4 = !{!1, !2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
!7 = distinct !{!7, !6}
