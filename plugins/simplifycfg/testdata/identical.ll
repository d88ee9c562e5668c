; Whole blocks that do the same.

declare void @first()
declare void @second()
declare void @note(i32)
declare void @pair(i32, i32)
declare void @take(ptr)
declare void @barrier() convergent
declare void @die() noreturn
declare void @llvm.lifetime.end.p0(ptr)

@cell = global i32 5

; fires: hoisted-terminator
; run: @whole_arms(i1 true) == 1
; run: @whole_arms(i1 false) == 2
define i32 @whole_arms(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  br label %join
right:
  call void @first()
  br label %join
join:
  %r = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %r
}

; That takes hoist-common-insts.
; declines: hoisted
define void @part_of_arms(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  call void @first()
  br label %join
right:
  call void @note(i32 1)
  call void @second()
  br label %join
join:
  ret void
}

; fires: identical-block
; run: @switch_arms(i32 1) == 2
; run: @switch_arms(i32 7) == 8
define i32 @switch_arms(i32 %x) {
entry:
  switch i32 %x, label %out [
    i32 1, label %one
    i32 4, label %four
    i32 7, label %seven
  ]
one:
  %a = add nsw i32 %x, 1
  call void @note(i32 %a)
  br label %out
four:
  call void @first()
  br label %out
seven:
  %b = add i32 %x, 1
  call void @note(i32 %b)
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ %a, %one ], [ 4, %four ], [ %b, %seven ]
  ret i32 %r
}

; declines: identical-block
define i32 @operands_differ(i32 %x) {
entry:
  switch i32 %x, label %out [
    i32 1, label %one
    i32 4, label %four
    i32 7, label %seven
  ]
one:
  %a = add nsw i32 %x, 1
  call void @note(i32 %a)
  br label %out
four:
  call void @first()
  br label %out
seven:
  %b = add i32 %x, 1
  call void @note(i32 %x)
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ %a, %one ], [ 4, %four ], [ %b, %seven ]
  ret i32 %r
}

; declines: identical-block
define i32 @results_differ(i32 %x) {
entry:
  switch i32 %x, label %out [
    i32 1, label %one
    i32 4, label %four
    i32 7, label %seven
  ]
one:
  %a = add nsw i32 %x, 1
  call void @note(i32 %a)
  br label %out
four:
  call void @first()
  br label %out
seven:
  %b = add i32 %x, 1
  call void @note(i32 %b)
  br label %out
out:
  %r = phi i32 [ 0, %entry ], [ %a, %one ], [ 4, %four ], [ %x, %seven ]
  ret i32 %r
}

; fires: identical-block
define void @failures(i1 %c, i1 %d) optsize {
entry:
  br i1 %c, label %fail, label %next
fail:
  call void @note(i32 1)
  call void @die()
  unreachable
next:
  call void @first()
  br i1 %d, label %again, label %out
again:
  call void @note(i32 1)
  call void @die()
  unreachable
out:
  ret void
}

; declines: identical-block
define void @different_failures(i1 %c, i1 %d) {
entry:
  br i1 %c, label %fail, label %next
fail:
  call void @note(i32 1)
  call void @die()
  unreachable
next:
  call void @first()
  br i1 %d, label %again, label %out
again:
  call void @note(i32 2)
  call void @die()
  unreachable
out:
  ret void
}

; declines: identical-block
define void @nomerge_failures(i1 %c, i1 %d) {
entry:
  br i1 %c, label %fail, label %next
fail:
  call void @die() nomerge
  unreachable
next:
  call void @first()
  br i1 %d, label %again, label %out
again:
  call void @die() nomerge
  unreachable
out:
  ret void
}

; Merging would save no time, and both calls would lose their lines.
; declines: identical-block
define void @failures_for_speed(i1 %c, i1 %d) {
entry:
  br i1 %c, label %fail, label %next
fail:
  call void @die()
  unreachable
next:
  call void @first()
  br i1 %d, label %again, label %out
again:
  call void @die()
  unreachable
out:
  ret void
}
