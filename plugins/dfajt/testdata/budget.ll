; options: max-growth=1

declare void @visit(i32)

; There is room for 2 instructions.
; run: @no_room(i32 5)
define i32 @no_room(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "raise max-growth"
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
