; Code that cannot run, and edges that no defined run takes.

declare void @note(i32)
declare void @take(ptr)
declare void @die() noreturn
declare i32 @stop(i32) noreturn
declare void @llvm.assume(i1)
declare void @llvm.experimental.guard(i1, ...)

@cell = global i32 5

; fires: unreachable-block
; run: @dead_cycle() == 1
define i32 @dead_cycle() {
entry:
  br label %out
one:
  %x = add i32 %y, 1
  br label %two
two:
  %y = add i32 %x, 1
  br i1 undef, label %one, label %out
out:
  %r = phi i32 [ 1, %entry ], [ %y, %two ]
  ret i32 %r
}

; fires: noreturn-call
define void @after_noreturn() {
  call void @die()
  call void @note(i32 1)
  ret void
}

; declines: noreturn-call
define i32 @noreturn_musttail(i32 %x) {
  %r = musttail call i32 @stop(i32 %x)
  ret i32 %r
}

; fires: noreturn-call
define void @failing_guard() {
  call void (i1, ...) @llvm.experimental.guard(i1 false) [ "deopt"() ]
  call void @note(i32 1)
  ret void
}

; fires: undefined-instruction
define void @store_to_null() {
  call void @note(i32 1)
  store i32 1, ptr null
  ret void
}

; declines: undefined-instruction
define void @volatile_store_to_null() {
  store volatile i32 1, ptr null
  ret void
}

; declines: undefined-instruction
define void @store_to_valid_null() null_pointer_is_valid {
  store i32 1, ptr null
  ret void
}

; declines: undefined-instruction
define void @store_to_other_null() {
  store i32 1, ptr addrspace(1) null
  ret void
}

; fires: undefined-instruction
define void @call_of_undef() {
  call void undef()
  ret void
}

; fires: undefined-instruction
define void @assume_false() {
  call void @llvm.assume(i1 false)
  ret void
}

; fires: edge-to-unreachable
; run: @branch_to_unreachable(i32 3) == 3
define i32 @branch_to_unreachable(i32 %x) {
  %bad = icmp sgt i32 %x, 9
  br i1 %bad, label %never, label %fine
never:
  store i32 1, ptr @cell
  unreachable
fine:
  ret i32 %x
}

; The call may end the program.
; declines: edge-to-unreachable
define void @call_before_unreachable(i1 %c) {
  br i1 %c, label %never, label %fine
never:
  call void @note(i32 1)
  unreachable
fine:
  ret void
}

; fires: trimmed-before-unreachable
define void @store_before_unreachable() {
  store i32 1, ptr @cell
  unreachable
}

; declines: trimmed-before-unreachable
define void @volatile_before_unreachable() {
  store volatile i32 1, ptr @cell
  unreachable
}

; fires: edge-to-unreachable
define void @case_to_unreachable(i32 %x) {
  switch i32 %x, label %out [
    i32 1, label %never
    i32 2, label %two
    i32 7, label %seven
  ], !prof !0
never:
  unreachable
two:
  call void @note(i32 2)
  br label %out
seven:
  call void @note(i32 7)
  br label %out
out:
  ret void
}

; fires: undefined-edge
; run: @null_is_loaded(i1 true) == 5
define i32 @null_is_loaded(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %p = phi ptr [ @cell, %some ], [ null, %entry ]
  %q = getelementptr i32, ptr %p, i64 0
  %r = load i32, ptr %q
  ret i32 %r
}

; declines: undefined-edge
define i32 @null_is_loaded_after_a_call(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %p = phi ptr [ @cell, %some ], [ null, %entry ]
  call void @note(i32 2)
  %r = load i32, ptr %p
  ret i32 %r
}

; declines: undefined-edge
define void @null_is_stored(i1 %c, ptr %slot) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %p = phi ptr [ @cell, %some ], [ null, %entry ]
  store ptr %p, ptr %slot
  ret void
}

; fires: undefined-edge
; run: @zero_divisor(i32 1, i32 4) == 3
define i32 @zero_divisor(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %join [
    i32 1, label %some
    i32 2, label %join
  ]
some:
  call void @note(i32 1)
  br label %join
join:
  %d = phi i32 [ %x, %some ], [ 0, %entry ], [ 0, %entry ]
  %r = udiv i32 12, %d
  ret i32 %r
}

; declines: undefined-edge
; run: @zero_dividend(i1 false, i32 4) == 0
define i32 @zero_dividend(i1 %c, i32 %x) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %n = phi i32 [ 12, %some ], [ 0, %entry ]
  %r = udiv i32 %n, %x
  ret i32 %r
}

; fires: undefined-edge
define void @null_argument(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %p = phi ptr [ @cell, %some ], [ null, %entry ]
  call void @take(ptr noundef nonnull %p)
  ret void
}

; Without noundef the argument is only poison.
; declines: undefined-edge
define void @poison_argument(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %p = phi ptr [ @cell, %some ], [ null, %entry ]
  call void @take(ptr nonnull %p)
  ret void
}

; An offset from null need not be null.
; declines: undefined-edge
define void @offset_argument(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %p = phi ptr [ @cell, %some ], [ null, %entry ]
  %q = getelementptr i8, ptr %p, i64 4
  call void @take(ptr noundef nonnull %q)
  ret void
}

; fires: undefined-edge
define noundef i32 @undef_result(i1 %c) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %r = phi i32 [ 1, %some ], [ undef, %entry ]
  ret i32 %r
}

; fires: undefined-edge
define void @offset_from_undef(i1 %c, ptr %p) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @note(i32 1)
  br label %join
join:
  %base = phi ptr [ undef, %entry ], [ %p, %side ]
  %at = getelementptr i8, ptr %base, i64 4
  call void @take(ptr noundef %at)
  ret void
}

; declines: undefined-edge
define void @offset_from_null_is_defined(i1 %c, ptr %p) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @note(i32 1)
  br label %join
join:
  %base = phi ptr [ null, %entry ], [ %p, %side ]
  %at = getelementptr i8, ptr %base, i64 4
  call void @take(ptr noundef %at)
  ret void
}

!0 = !{!"branch_weights", i32 10, i32 1, i32 20, i32 70}
