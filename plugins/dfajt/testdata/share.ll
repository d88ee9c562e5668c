declare void @visit(i32)

; Half of the trips dispatch.
; run: @often(i32 9)
define i32 @often(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %bit = and i32 %i, 2
  %acts = icmp eq i32 %bit, 0
  br i1 %acts, label %dispatch, label %tail, !prof !0
dispatch:
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ], [ %s, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; One in twenty does, and the others would be copied for nothing.
; run: @seldom(i32 9)
define i32 @seldom(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %bit = and i32 %i, 2
  %acts = icmp eq i32 %bit, 0
  br i1 %acts, label %dispatch, label %tail, !prof !1
dispatch:
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "few of its trips"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ], [ %s, %loop ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

!0 = !{!"branch_weights", i32 1, i32 1}
!1 = !{!"branch_weights", i32 1, i32 19}
