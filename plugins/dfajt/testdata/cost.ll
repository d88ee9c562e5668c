; options: cost-threshold=5

declare void @visit(i32)

; The tail fits.
; run: @cheap(i32 5)
define i32 @cheap(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; This one does not, and the select is left as it was.
; run: @costly(i32 5)
define i32 @costly(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "raise cost-threshold"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  %c = icmp ult i32 %i, 3
  %x = select i1 %c, i32 1, i32 0
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %x, %b ]
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; Only the path that is seldom taken keeps the switch.
; run: @cold(i32 9)
define i32 @cold(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "other transitions still"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  %rare = icmp eq i32 %i, 3
  br i1 %rare, label %refill, label %latch, !prof !0
refill:
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  call void @visit(i32 %i)
  br label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

!0 = !{!"branch_weights", i32 1, i32 99}
