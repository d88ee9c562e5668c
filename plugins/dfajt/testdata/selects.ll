declare void @visit(i32)

; The select has another use, and its weights go to the branch.
; run: @shared(i32 5)
define i32 @shared(i32 %n) {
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
  %c = icmp ult i32 %i, 3
  %x = select i1 %c, i32 1, i32 0, !prof !0
  call void @visit(i32 %x)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; Nested selects become a tree of branches.
; run: @nested(i32 20)
define i32 @nested(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 3 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  %c = icmp ult i32 %i, 3
  %d = icmp ult i32 %i, 6
  %inner = select i1 %d, i32 0, i32 2
  %x = select i1 %c, i32 1, i32 %inner
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; This is what instcombine makes of c ? 1 : 0.
; run: @extended(i32 5)
define i32 @extended(i32 %n) {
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
  %c = icmp ult i32 %i, 3
  %x = zext i1 %c to i32
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The last state is poison but never dispatched on, so the branch needs a freeze.
; run: @poisoned(i32 2, i1 poison)
define i32 @poisoned(i32 %n, i1 %c) {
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
  %x = select i1 %c, i32 1, i32 0
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; This select is meant to stay one.
; run: @unpredictable(i32 5)
define i32 @unpredictable(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states, adding 5 instructions; other"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  %c = icmp ult i32 %i, 3
  %x = select i1 %c, i32 1, i32 0, !unpredictable !{}
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

!0 = !{!"branch_weights", i32 7, i32 93}

; Nor does the bit behind such a select become a branch.
define i32 @unpredictable_bit(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %tail ] ; want "no path round the loop"
a:
  call void @visit(i32 10)
  br label %tail
tail:
  %byte = load volatile i8, ptr %p
  %bit = and i8 %byte, 1
  %even = icmp eq i8 %bit, 0
  %next = select i1 %even, i32 0, i32 1, !unpredictable !{}
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
