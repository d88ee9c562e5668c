; Branches and cases that an earlier test decides.

declare void @note(i32)
declare i1 @more()

; fires: implied-branch
; run: @narrower(i32 6)
; run: @narrower(i32 11)
define void @narrower(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %inside, label %out
inside:
  call void @note(i32 0)
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: implied-branch
; run: @wider(i32 6)
; run: @wider(i32 11)
define void @wider(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 5
  br i1 %c, label %inside, label %out
inside:
  call void @note(i32 0)
  %d = icmp sgt i32 %x, 10
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: implied-branch
; run: @other_signedness(i32 -1)
; run: @other_signedness(i32 11)
define void @other_signedness(i32 %x) {
entry:
  %c = icmp ugt i32 %x, 10
  br i1 %c, label %inside, label %out
inside:
  call void @note(i32 0)
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: implied-branch
; run: @false_edge(i32 1, i32 1)
define void @false_edge(i32 %x, i32 %y) {
entry:
  %c = icmp slt i32 %x, %y
  br i1 %c, label %out, label %inside
inside:
  call void @note(i32 0)
  %d = icmp sgt i32 %y, %x
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: implied-branch
; run: @next_index(i32 1, i32 3)
define void @next_index(i32 %x, i32 %y) {
entry:
  %next = add nsw i32 %x, 1
  %c = icmp slt i32 %next, %y
  br i1 %c, label %inside, label %out
inside:
  call void @note(i32 0)
  %d = icmp slt i32 %x, %y
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: implied-branch
; run: @next_index_may_wrap(i32 2147483647, i32 3)
define void @next_index_may_wrap(i32 %x, i32 %y) {
entry:
  %next = add i32 %x, 1
  %c = icmp slt i32 %next, %y
  br i1 %c, label %inside, label %out
inside:
  call void @note(i32 0)
  %d = icmp slt i32 %x, %y
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: dominated-branch
; run: @across_a_join(i32 6)
; run: @across_a_join(i32 11)
define void @across_a_join(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %inside, label %out
inside:
  %k = call i1 @more()
  br i1 %k, label %maybe, label %join
maybe:
  call void @note(i32 0)
  br label %join
join:
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: dominated-branch
; run: @not_dominated(i32 0)
; run: @not_dominated(i32 6)
; run: @not_dominated(i32 11)
define void @not_dominated(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %inside, label %maybe
inside:
  %k = call i1 @more()
  br i1 %k, label %maybe, label %join
maybe:
  call void @note(i32 0)
  br label %join
join:
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: dominated-branch
; run: @two_bounds(i32 11)
; run: @two_bounds(i32 12)
define void @two_bounds(i32 %x) {
entry:
  %low = icmp sgt i32 %x, 10
  br i1 %low, label %above, label %out
above:
  call void @note(i32 2)
  %c = icmp slt i32 %x, 12
  br i1 %c, label %inside, label %out
inside:
  %k = call i1 @more()
  br i1 %k, label %maybe, label %join
maybe:
  call void @note(i32 0)
  br label %join
join:
  %d = icmp eq i32 %x, 11
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: dominated-case
; run: @excluded_case(i32 1)
; run: @excluded_case(i32 20)
; run: @excluded_case(i32 40)
; run: @excluded_case(i32 41)
define void @excluded_case(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %inside, label %out
inside:
  %k = call i1 @more()
  br i1 %k, label %maybe, label %join
maybe:
  call void @note(i32 0)
  br label %join
join:
  switch i32 %x, label %out [
    i32 1, label %then
    i32 20, label %then
    i32 40, label %then
  ]
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: dominated-case
; run: @possible_cases(i32 1)
; run: @possible_cases(i32 20)
define void @possible_cases(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 0
  br i1 %c, label %inside, label %out
inside:
  %k = call i1 @more()
  br i1 %k, label %maybe, label %join
maybe:
  call void @note(i32 0)
  br label %join
join:
  switch i32 %x, label %out [
    i32 1, label %then
    i32 20, label %then
    i32 40, label %then
  ]
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: implied-branch
; run: @same_sign(i32 1, i32 2)
; run: @same_sign(i32 -2, i32 -1)
define void @same_sign(i32 %x, i32 %y) {
entry:
  %a = icmp samesign ult i32 %x, %y
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp slt i32 %x, %y
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: implied-branch
; run: @any_sign(i32 1, i32 -1)
define void @any_sign(i32 %x, i32 %y) {
entry:
  %a = icmp ult i32 %x, %y
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp slt i32 %x, %y
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: implied-branch
; run: @below_or(i32 1, i32 2)
define void @below_or(i32 %x, i32 %y) {
entry:
  %z = or i32 %x, %y
  %a = icmp ult i32 %z, 7
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ult i32 %y, 7
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: implied-branch
; run: @below_and(i32 1, i32 9)
define void @below_and(i32 %x, i32 %y) {
entry:
  %z = and i32 %x, %y
  %a = icmp ult i32 %z, 7
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ult i32 %y, 7
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: implied-branch
; run: @below_half(i32 1, i32 9)
define void @below_half(i32 %x, i32 %y) {
entry:
  %z = lshr i32 %y, 1
  %a = icmp ult i32 %x, %z
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ult i32 %x, %y
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: implied-branch
; run: @below_signed_half(i32 1, i32 -1)
define void @below_signed_half(i32 %x, i32 %y) {
entry:
  %z = lshr i32 %y, 1
  %a = icmp slt i32 %x, %z
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp slt i32 %x, %y
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: implied-branch
; run: @wide_bound(i128 6, i128 0)
define void @wide_bound(i128 %x, i128 %y) {
entry:
  %a = icmp ult i128 %x, 7
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ult i128 %x, -1
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: implied-branch
; run: @wide_inequality(i128 6, i128 0)
define void @wide_inequality(i128 %x, i128 %y) {
entry:
  %a = icmp ult i128 %x, 7
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ne i128 %x, 18446744073709551617
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: implied-branch
; run: @wide_signed_bound(i128 6, i128 0)
define void @wide_signed_bound(i128 %x, i128 %y) {
entry:
  %a = icmp slt i128 %x, 7
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ult i128 %x, 9
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; declines: implied-branch
; run: @tighter_wide_bound(i128 8, i128 0)
define void @tighter_wide_bound(i128 %x, i128 %y) {
entry:
  %a = icmp ult i128 %x, -1
  br i1 %a, label %again, label %no
again:
  call void @note(i32 0)
  %b = icmp ult i128 %x, 7
  br i1 %b, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}
