declare void @work(i32)
declare i32 @personality(...)

; Two ways in, two ways round, and an exit that the entry shares.
; run: @tangled(i32 0) == -1
; run: @tangled(i32 1) == 10
; run: @tangled(i32 7) == 10
define i32 @tangled(i32 %n) {
entry:
  switch i32 %n, label %loop [i32 0, label %done
                              i32 1, label %other]
other:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ 4, %other ], [ %next, %loop ], [ %next, %slow ]
  %next = add i32 %i, 1
  %odd = trunc i32 %next to i1
  br i1 %odd, label %loop, label %slow, !llvm.loop !0
slow:
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %r = phi i32 [ -1, %entry ], [ %next, %slow ]
  ret i32 %r
}

; The loop gets a landing pad of its own.
; run: @unwinds(i32 3)
define i32 @unwinds(i32 %n) personality ptr @personality {
entry:
  invoke void @work(i32 -1) to label %loop unwind label %pad
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  invoke void @work(i32 %i) to label %latch unwind label %pad
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
pad:
  %at = phi i32 [ -1, %entry ], [ %i, %loop ]
  %caught = landingpad { ptr, i32 } cleanup
  call void @work(i32 %at)
  resume { ptr, i32 } %caught
done:
  ret i32 0
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
