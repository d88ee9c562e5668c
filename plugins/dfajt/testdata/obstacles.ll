declare void @visit(i32)
declare void @once() noduplicate
declare void @together() convergent
declare token @llvm.call.preallocated.setup(i32)
declare void @llvm.call.preallocated.teardown(token)

; A case is not copied.
; run: @noduplicate_in_case(i32 5)
define i32 @noduplicate_in_case(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "threaded 2 states"
a:
  call void @visit(i32 10)
  call void @once()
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

; The tail would be.
; run: @noduplicate_in_tail(i32 5)
define i32 @noduplicate_in_tail(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "a noduplicate call lies between"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  call void @once()
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; Its copies would split the threads that meet there.
; run: @convergent_in_tail(i32 5)
define i32 @convergent_in_tail(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "a convergent call lies between"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  call void @together()
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; No phi can merge the copies of a token.
define i32 @token(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "a token that other blocks use"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  %t = call token @llvm.call.preallocated.setup(i32 0)
  br label %latch
latch:
  call void @llvm.call.preallocated.teardown(token %t)
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; Nor, for lifetime markers, those of a stack slot.
; run: @stack_slot(i32 5)
define i32 @stack_slot(i32 %n) {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "may not be copied (alloca)"
a:
  call void @visit(i32 10)
  br label %tail
b:
  call void @visit(i32 11)
  br label %tail
tail:
  %next = phi i32 [ 1, %a ], [ 0, %b ]
  %slot = alloca i32
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

; The function is to stay small.
; run: @small(i32 5)
define i32 @small(i32 %n) optsize {
entry:
  br label %loop
loop:
  %s = phi i32 [ 0, %entry ], [ %next, %tail ]
  %i = phi i32 [ 0, %entry ], [ %i.next, %tail ]
  switch i32 %s, label %exit [ i32 0, label %a  i32 1, label %b ] ; want "optimised for size"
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
