declare void @visit(i32)

; A machine of two states, written with if.
; run: @flag(i32 7)
define void @flag(i32 %n) {
entry:
  br label %loop
loop:
  %inside = phi i1 [ false, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  br i1 %inside, label %a, label %b ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i1 [ false, %a ], [ true, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A flag for the first turn is no machine: that is for loop peeling.
define void @first_turn(i32 %n) {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  br i1 %first, label %a, label %tail
a:
  call void @visit(i32 10)
  br label %tail
tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Nor is a count down from one of a few constants: that is for loop unrolling.
define void @count_down(i1 %long) {
entry:
  br i1 %long, label %loop, label %short
short:
  br label %loop
loop:
  %left = phi i32 [ 3, %entry ], [ 2, %short ], [ %less, %loop ]
  call void @visit(i32 %left)
  %less = add i32 %left, -1
  %done = icmp eq i32 %less, 0
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

@labels = constant [2 x ptr] [ptr blockaddress(@computed, %a), ptr blockaddress(@computed, %b)]

; The unknown first state must still find the blocks whose addresses are taken.
; run: @computed(i32 0, i32 5)
; run: @computed(i32 1, i32 5)
define void @computed(i32 %first, i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ %first, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %at = getelementptr [2 x ptr], ptr @labels, i32 0, i32 %s
  %label = load ptr, ptr %at
  indirectbr ptr %label, [label %a, label %b] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  %less = sub i32 %s, 1
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %less, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Two machines share a loop. Threading the first copies the switch of the second.
; run: @two(i32 7)
define void @two(i32 %n) { ; want "threaded 2 states"
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %s.next, %tail ]
  %t = phi i32 [ 0, %entry ], [ %t.next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %middle [ i32 0, label %a ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %middle
middle:
  %s.next = phi i32 [ 1, %a ], [ 0, %loop ]
  switch i32 %t, label %tail [ i32 0, label %b ] ; want "threaded"
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %t.next = phi i32 [ 1, %b ], [ 0, %middle ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i32 @fetch()

; An interpreter that seldom knows its next operation keeps its shape.
define void @interpreter() {
entry:
  br label %loop
loop:
  %op = phi i32 [ 0, %entry ], [ %fetched, %plain ], [ 0, %prefix ]
  switch i32 %op, label %exit [ i32 0, label %plain  i32 1, label %prefix ], !prof !0 ; want "known for only about 1%"
plain:
  %fetched = call i32 @fetch()
  br label %loop
prefix:
  call void @visit(i32 1)
  br label %loop
exit:
  ret void
}

!0 = !{!"branch_weights", i32 0, i32 990, i32 10}
