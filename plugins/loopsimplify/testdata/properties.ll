; Two loops share a header, and only the inner one must end.
define void @disagree(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %inner, label %outer
inner:
  br label %loop, !llvm.loop !0
outer:
  br label %loop
}

define void @agree(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %continue, label %rest
continue:
  br label %loop, !llvm.loop !1
rest:
  br label %loop, !llvm.loop !1
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
