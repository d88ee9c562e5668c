declare void @visit(i32)

@state = global i32 0

; The stores stay, and only the first state is loaded.
; run: @stored(ptr @state, ptr @state, i32 5)
define void @stored(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %s = load i32, ptr %p
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  store i32 1, ptr %p
  br label %tail
b:
  store i32 0, ptr %p
  br label %tail
tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The next state is computed from the one that was loaded.
; run: @updated(ptr @state, ptr @state, i32 5)
define void @updated(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %s = load i32, ptr %p
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  store i32 1, ptr %p
  br label %tail
b:
  %x = sub i32 %s, 1
  store i32 %x, ptr %p
  br label %tail
tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The other pointer may be the same.
; run: @overwritten(ptr @state, ptr @state, i32 5)
define void @overwritten(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %s = load i32, ptr %p
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "loaded from memory"
a:
  call void @visit(i32 10)
  store i32 1, ptr %p
  br label %tail
b:
  store i32 0, ptr %p
  br label %tail
tail:
  store i32 0, ptr %q
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The call may change the state.
; run: @called(ptr @state, ptr @state, i32 5)
define void @called(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %s = load i32, ptr %p
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "loaded from memory"
a:
  call void @visit(i32 10)
  store i32 1, ptr %p
  br label %tail
b:
  store i32 0, ptr %p
  br label %tail
tail:
  call void @visit(i32 %i)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; After the store of a byte, the state is unknown.
; run: @partly_overwritten(ptr @state, ptr @state, i32 5)
define void @partly_overwritten(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %s = load i32, ptr %p
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "other transitions still"
a:
  call void @visit(i32 10)
  store i32 1, ptr %p
  br label %tail
b:
  store i32 1, ptr %p
  store i8 0, ptr %p
  br label %tail
tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A volatile load may read anything.
; run: @volatile(ptr @state, ptr @state, i32 5)
define void @volatile(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %s = load volatile i32, ptr %p
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "no path round the loop"
a:
  call void @visit(i32 10)
  store i32 1, ptr %p
  br label %tail
b:
  store i32 0, ptr %p
  br label %tail
tail:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
