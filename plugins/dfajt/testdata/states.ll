declare void @visit(i32)
declare i32 @input()

@table = constant [2 x i32] [i32 1, i32 0]
@variable = global [2 x i32] [i32 1, i32 0]

; The switch goes, and the tail is copied for each state.
; run: @constants(i32 0)
; run: @constants(i32 5)
define i32 @constants(i32 %n) {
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
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The first state still needs the switch.
; run: @first_unknown(i32 5, i32 1)
define i32 @first_unknown(i32 %n, i32 %first) {
entry:
  br label %loop
loop:
  %s = phi i32 [ %first, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "other transitions still"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; So does a transition that is unknown.
; run: @one_unknown(i32 5)
define i32 @one_unknown(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "other transitions still"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  %x = call i32 @input()
  %y = urem i32 %x, 2
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ %y, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; Knowing only the first state is no use.
; run: @all_unknown(i32 5)
define i32 @all_unknown(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "no path round the loop"
a:
  call void @visit(i32 10)
  %x = call i32 @input()
  br label %tail
b:
  call void @visit(i32 11)
  %y = call i32 @input()
  br label %tail
tail:
  %next = phi i32 [ %x, %a ], [ %y, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; A case knows its own state, whatever the first was.
; run: @incremented(i32 5, i32 0)
define i32 @incremented(i32 %n, i32 %first) {
entry:
  br label %loop
loop:
  %s = phi i32 [ %first, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  %x = add nsw i32 %s, 1
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ %x, %a ], [ 0, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The state is 6 or 1, and only its low bit is tested.
; run: @masked(i32 5)
define i32 @masked(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %low = and i32 %s, 1
  switch i32 %low, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 3 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 6, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; An unsigned char.
; run: @widened(i32 5)
define i32 @widened(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i8 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %wide = zext i8 %s to i32
  switch i32 %wide, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i8 [ 1, %a ], [ 0, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The next state is in a constant table.
; run: @looked_up(i32 5)
define i32 @looked_up(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %at = getelementptr [2 x i32], ptr @table, i32 0, i32 %s
  %x = load i32, ptr %at
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ %x, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; That table may have changed.
; run: @variable_table(i32 5)
define i32 @variable_table(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %at = getelementptr [2 x i32], ptr @variable, i32 0, i32 %s
  %x = load i32, ptr %at
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "no path round the loop"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ %x, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; A counter has no end of states.
; run: @counter(i32 5)
define i32 @counter(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  %low = and i32 %s, 1
  %x = add i32 %s, 1
  switch i32 %low, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "counts up or down"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ %x, %a ], [ %x, %b ]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The loop on the way is copied whole.
; run: @inner_loop(i32 5)
define i32 @inner_loop(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  br label %inner
inner:
  %k = phi i32 [ 0, %tail ], [ %k.next, %inner ]
  call void @visit(i32 %k)
  %k.next = add i32 %k, 1
  %again = icmp ult i32 %k, %i
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
