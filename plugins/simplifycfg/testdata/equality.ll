; Tests of one value that become a switch.
target datalayout = "e-i64:64-n8:16:32:64-ni:1"

declare void @note(i32)

; fires: merged-test
; run: @else_if(i32 1)
; run: @else_if(i32 5)
; run: @else_if(i32 6)
define void @else_if(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %one, label %second, !prof !0
second:
  %d = icmp eq i32 %x, 5
  br i1 %d, label %two, label %out, !prof !1
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; declines: merged-test
define void @two_values(i32 %x, i32 %y) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %one, label %second
second:
  %d = icmp eq i32 %y, 5
  br i1 %d, label %two, label %out
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; declines: merged-test
define void @work_between(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %one, label %second
second:
  call void @note(i32 0)
  %d = icmp eq i32 %x, 5
  br i1 %d, label %two, label %out
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; fires: merged-test
; run: @pointers(ptr null)
; run: @pointers(ptr @note)
define void @pointers(ptr %p) {
entry:
  %c = icmp eq ptr %p, null
  br i1 %c, label %one, label %second
second:
  %d = icmp eq ptr %p, inttoptr (i64 1 to ptr)
  br i1 %d, label %two, label %out
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; declines: merged-test
define void @non_integral_pointers(ptr addrspace(1) %p) {
entry:
  %c = icmp eq ptr addrspace(1) %p, null
  br i1 %c, label %one, label %second
second:
  %d = icmp eq ptr addrspace(1) %p, inttoptr (i64 1 to ptr addrspace(1))
  br i1 %d, label %two, label %out
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; fires: merged-test
; run: @inputs_differ(i32 1) == 10
; run: @inputs_differ(i32 5) == 20
; run: @inputs_differ(i32 0) == 30
define i32 @inputs_differ(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %out, label %second
second:
  %d = icmp eq i32 %x, 5
  br i1 %d, label %out, label %rest
rest:
  call void @note(i32 0)
  br label %out
out:
  %r = phi i32 [ 10, %entry ], [ 20, %second ], [ 30, %rest ]
  ret i32 %r
}

; fires: merged-test
; run: @endless_test(i32 1)
; run: @endless_test(i32 5)
define void @endless_test(i32 %x) {
entry:
  %c = icmp eq i32 %x, 1
  br i1 %c, label %out, label %spin
spin:
  %d = icmp eq i32 %x, 5
  br i1 %d, label %out, label %spin
out:
  ret void
}

; fires: repeated-test
; run: @repeated_switch(i32 1)
; run: @repeated_switch(i32 2)
; run: @repeated_switch(i32 9)
; run: @repeated_switch(i32 30)
; run: @repeated_switch(i32 31)
define void @repeated_switch(i32 %x) {
entry:
  switch i32 %x, label %again [
    i32 1, label %one
    i32 9, label %out
  ]
again:
  call void @note(i32 0)
  switch i32 %x, label %out [
    i32 1, label %one
    i32 2, label %two
    i32 30, label %one
  ]
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; declines: repeated-test
define void @other_switch(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %again [
    i32 1, label %one
    i32 9, label %out
  ]
again:
  call void @note(i32 0)
  switch i32 %y, label %out [
    i32 1, label %one
    i32 2, label %two
    i32 30, label %one
  ]
one:
  call void @note(i32 1)
  br label %out
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; fires: chain-to-switch
; run: @or_chain(i32 -3)
; run: @or_chain(i32 -2)
; run: @or_chain(i32 0)
; run: @or_chain(i32 1)
; run: @or_chain(i32 2)
; run: @or_chain(i32 65)
; run: @or_chain(i32 66)
; run: @or_chain(i32 97)
define void @or_chain(i32 noundef %x) {
entry:
  %a = icmp eq i32 %x, 1
  %masked = and i32 %x, -33
  %b = icmp eq i32 %masked, 65
  %offset = add i32 %x, 2
  %c = icmp ult i32 %offset, 3
  %ab = or i1 %a, %b
  %any = select i1 %ab, i1 true, i1 %c
  br i1 %any, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; A compare does better than a switch here.
; fires: chain-to-switch
; run: @run_of_values(i32 3)
; run: @run_of_values(i32 4)
; run: @run_of_values(i32 5)
; run: @run_of_values(i32 6)
define void @run_of_values(i32 %x) {
entry:
  %a = icmp ne i32 %x, 4
  %b = icmp ne i32 %x, 5
  %any = and i1 %a, %b
  br i1 %any, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; It is now tested first, so it must be frozen.
; fires: chain-to-switch
; run: @one_other_term(i32 1, i1 poison)
; run: @one_other_term(i32 2, i1 true)
; run: @one_other_term(i32 2, i1 false)
define void @one_other_term(i32 %x, i1 %other) {
entry:
  %a = icmp eq i32 %x, 1
  %b = icmp eq i32 %x, 7
  %ab = or i1 %a, %b
  %any = select i1 %ab, i1 true, i1 %other
  br i1 %any, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: chain-to-switch
define void @other_term_sanitised(i32 %x, i1 %other) sanitize_memory {
entry:
  %a = icmp eq i32 %x, 1
  %b = icmp eq i32 %x, 7
  %ab = or i1 %a, %b
  %any = select i1 %ab, i1 true, i1 %other
  br i1 %any, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: chain-to-switch
define void @two_other_terms(i32 %x, i1 %p, i1 %q) {
entry:
  %a = icmp eq i32 %x, 1
  %b = icmp eq i32 %x, 7
  %ap = or i1 %a, %p
  %bq = or i1 %b, %q
  %any = or i1 %ap, %bq
  br i1 %any, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: chain-to-switch
define void @wide_range(i32 %x) {
entry:
  %a = icmp eq i32 %x, 100
  %b = icmp ult i32 %x, 9
  %any = or i1 %a, %b
  br i1 %any, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: chain-to-switch
; run: @wide_chain(i128 1)
; run: @wide_chain(i128 2)
; run: @wide_chain(i128 18446744073709551617)
define void @wide_chain(i128 %x) {
entry:
  %a = icmp eq i128 %x, 2
  %b = icmp eq i128 %x, 18446744073709551617
  %any = or i1 %a, %b
  br i1 %any, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: chain-to-switch
define void @wide_order(i128 %x) {
entry:
  %a = icmp eq i128 %x, 2
  %b = icmp ult i128 %x, 18446744073709551617
  %any = or i1 %a, %b
  br i1 %any, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: chain-to-switch
; run: @truncated_bool(i32 0)
; run: @truncated_bool(i32 1)
; run: @truncated_bool(i32 6)
define void @truncated_bool(i32 %x) {
entry:
  %a = trunc nuw i32 %x to i1
  %b = icmp eq i32 %x, 6
  %any = select i1 %b, i1 true, i1 %a
  br i1 %any, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: repeated-test
; run: @truncated_bool_retested(i32 0)
; run: @truncated_bool_retested(i32 1)
define void @truncated_bool_retested(i32 %x) {
entry:
  %a = trunc nuw i32 %x to i1
  br i1 %a, label %no, label %again
again:
  call void @note(i32 0)
  %b = icmp eq i32 %x, 0
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: chain-to-switch
; run: @low_bit(i32 0)
; run: @low_bit(i32 1)
; run: @low_bit(i32 6)
define void @low_bit(i32 %x) {
entry:
  %a = trunc i32 %x to i1
  %b = icmp eq i32 %x, 6
  %any = select i1 %b, i1 true, i1 %a
  br i1 %any, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: repeated-test
; run: @low_bit_retested(i32 0)
; run: @low_bit_retested(i32 1)
define void @low_bit_retested(i32 %x) {
entry:
  %a = trunc i32 %x to i1
  br i1 %a, label %no, label %again
again:
  call void @note(i32 0)
  %b = icmp eq i32 %x, 0
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

!0 = !{!"branch_weights", i32 7, i32 2}
!1 = !{!"branch_weights", i32 3, i32 5}

; The top bit may never have been set, so the switch keeps the mask.
; fires: chain-to-switch
; run: @masked_chain(i8 133)
define void @masked_chain(i8 %x) {
entry:
  %kind = and i8 %x, 127
  %a = icmp eq i8 %kind, 1
  %b = icmp eq i8 %kind, 5
  %either = or i1 %a, %b
  br i1 %either, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}
