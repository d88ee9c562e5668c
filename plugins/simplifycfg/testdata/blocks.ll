; Terminators without a choice, phis, empty blocks and exits.

declare void @note(i32)
declare i1 @more()
declare i32 @other(i1)

@labels = constant [2 x ptr] [ptr blockaddress(@taken_blocks, %left), ptr blockaddress(@taken_blocks, %right)]

; fires: folded-terminator
; run: @constant_condition() == 2
define i32 @constant_condition() {
  %c = icmp ult i32 5, 3
  br i1 %c, label %yes, label %no
yes:
  ret i32 1
no:
  ret i32 2
}

; declines: folded-terminator
define void @undef_condition() {
  br i1 undef, label %yes, label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; The case that goes to the default gives it its weight.
; fires: folded-terminator
define void @one_case_left(i32 %x) {
  switch i32 %x, label %out [
    i32 1, label %out
    i32 2, label %two
  ], !prof !0
two:
  call void @note(i32 2)
  br label %out
out:
  ret void
}

; fires: duplicate-phi
define float @twin_phis(i1 %c, float %x) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %a = phi nnan nsz float [ %x, %some ], [ 1.0, %entry ]
  %b = phi nsz float [ 1.0, %entry ], [ %x, %some ]
  %r = fadd float %a, %b
  ret float %r
}

; declines: duplicate-phi
define i32 @crossed_phis(i1 %c, i32 %x) {
entry:
  br i1 %c, label %some, label %join
some:
  call void @note(i32 1)
  br label %join
join:
  %a = phi i32 [ %x, %some ], [ 1, %entry ]
  %b = phi i32 [ 1, %some ], [ %x, %entry ]
  %r = sub i32 %a, %b
  ret i32 %r
}

; fires: merged-exit
; run: @two_returns(i1 true) == 1
define i32 @two_returns(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  call void @note(i32 1)
  ret i32 1
no:
  ret i32 2
}

; declines: merged-exit
define i32 @musttail_return(i1 %c) {
  br i1 %c, label %yes, label %no
yes:
  %r = musttail call i32 @other(i1 %c)
  ret i32 %r
no:
  ret i32 2
}

; The empty latch hands its loop metadata on.
; fires: bypassed-block
define void @empty_latch() {
entry:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %latch, label %out
latch:
  br label %loop, !llvm.loop !1
out:
  ret void
}

; declines: bypassed-block
define void @latches_of_two_loops() {
entry:
  br label %outer
outer:
  call void @note(i32 1)
  br label %inner
inner:
  %go = call i1 @more()
  br i1 %go, label %inner, label %latch, !llvm.loop !3
latch:
  br label %outer, !llvm.loop !4
}

; declines: bypassed-block
define void @preheader(i1 %c) {
entry:
  br i1 %c, label %some, label %pre
some:
  call void @note(i32 1)
  br label %pre
pre:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %loop, label %out
out:
  ret void
}

; declines: bypassed-block
define i32 @inputs_differ(i32 %k) {
entry:
  switch i32 %k, label %join [
    i32 1, label %empty
    i32 5, label %busy
  ]
empty:
  br label %join
busy:
  call void @note(i32 1)
  br label %join
join:
  %r = phi i32 [ 1, %entry ], [ 2, %empty ], [ %k, %busy ]
  ret i32 %r
}

; Undef agrees with %x, but must not become poison.
; fires: bypassed-block
; run: @undef_input(i32 0, i32 poison) == 0
define i32 @undef_input(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %join [
    i32 1, label %empty
    i32 5, label %busy
  ]
empty:
  br label %join
busy:
  call void @note(i32 1)
  br label %join
join:
  %v = phi i32 [ undef, %entry ], [ %x, %empty ], [ %k, %busy ]
  %r = and i32 %v, 0
  ret i32 %r
}

; declines: bypassed-block
; run: @taken_blocks(i64 1) == 2
define i32 @taken_blocks(i64 %i) {
  %slot = getelementptr ptr, ptr @labels, i64 %i
  %to = load ptr, ptr %slot
  indirectbr ptr %to, [label %left, label %right]
left:
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %r
}

; fires: bypassed-block
define void @after_callbr() {
  callbr void asm sideeffect "", "!i"() to label %out [label %empty]
empty:
  br label %out
out:
  ret void
}

; fires: merged-block
define ptr @only_successor() {
  br label %here
here:
  ret ptr null
}

; declines: merged-block
define ptr @taken_successor() {
  br label %here
here:
  ret ptr blockaddress(@taken_successor, %here)
}

; fires: folded-terminator
; run: @known_address() == 2
define i32 @known_address() {
  indirectbr ptr blockaddress(@known_address, %two), [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

; Once the jump is direct, nothing gives the address a meaning.
; fires: merged-block
; run: @spent_address(i1 true) == 1
define i32 @spent_address(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@spent_address, %one), ptr blockaddress(@spent_address, %one)
  indirectbr ptr %to, [label %one]
one:
  ret i32 1
}

; fires: indirectbr-target
define void @needless_targets(ptr %slot, ptr %to) {
  store ptr blockaddress(@needless_targets, %one), ptr %slot
  indirectbr ptr %to, [label %one, label %never, label %one]
one:
  call void @note(i32 1)
  ret void
never:
  call void @note(i32 2)
  ret void
}

; fires: indirectbr-to-branch
; run: @selected_address(i1 false) == 2
define i32 @selected_address(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@selected_address, %one), ptr blockaddress(@selected_address, %two)
  indirectbr ptr %to, [label %two, label %one]
one:
  ret i32 1
two:
  ret i32 2
}

; fires: partly-undefined-phi
; run: @undef_or_constant(i1 true, i32 0) == 7
define i32 @undef_or_constant(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @note(i32 1)
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ 7, %side ]
  ret i32 %r
}

; fires: partly-undefined-phi
; run: @poison_or_argument(i1 true, i32 3) == 3
define i32 @poison_or_argument(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @note(i32 1)
  br label %join
join:
  %r = phi i32 [ poison, %entry ], [ %x, %side ]
  ret i32 %r
}

; declines: partly-undefined-phi
define i32 @undef_or_argument(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @note(i32 1)
  br label %join
join:
  %r = phi i32 [ undef, %entry ], [ %x, %side ]
  ret i32 %r
}

; declines: partly-undefined-phi
define i32 @poison_or_local(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  %y = call i32 @other(i1 %c)
  br label %join
join:
  %r = phi i32 [ poison, %entry ], [ %y, %side ]
  ret i32 %r
}

; fires: folded-terminator
define void @switch_on_undef() {
entry:
  switch i32 undef, label %no [ i32 1, label %yes i32 5, label %yes ]
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; No data layout says that a register holds the value, so naming the last one would only add a block.
; declines: switch-dead-default
define void @one_value_left(i32 %x) {
entry:
  %k = and i32 %x, 3
  switch i32 %k, label %no [ i32 0, label %yes i32 1, label %also i32 3, label %yes ]
also:
  call void @note(i32 2)
  br label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

; fires: switch-dead-default
define void @no_value_left(i32 %x) {
entry:
  %k = and i32 %x, 3
  switch i32 %k, label %no [ i32 0, label %yes i32 1, label %also i32 2, label %also i32 3, label %yes ]
also:
  call void @note(i32 2)
  br label %no
yes:
  call void @note(i32 1)
  br label %no
no:
  ret void
}

!0 = !{!"branch_weights", i32 10, i32 5, i32 3}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
!3 = distinct !{!3, !2}
!4 = distinct !{!4, !2}
