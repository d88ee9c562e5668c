; run: @sum(i32 0) == 0
; run: @sum(i32 5) == 10
define i32 @sum(i32 %n) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %more, %body ]
  %bound = sext i32 %n to i64
  %go = icmp slt i64 %i, %bound
  br i1 %go, label %body, label %done, !prof !2 ; want "loop rotated"
body:
  %narrow = trunc i64 %i to i32
  %more = add i32 %sum, %narrow
  %next = add i64 %i, 1
  br label %test, !llvm.loop !0
done:
  ret i32 %sum
}

; The phis feed each other, and the first test is known to pass.
; run: @swap() == 2
define i32 @swap() {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %x = phi i32 [ 1, %entry ], [ %y, %body ]
  %y = phi i32 [ 2, %entry ], [ %x, %body ]
  %stop = icmp eq i32 %i, 3
  br i1 %stop, label %done, label %body ; want "loop rotated"
body:
  %next = add i32 %i, 1
  br label %test
done:
  ret i32 %x
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"branch_weights", i32 1000, i32 10}
