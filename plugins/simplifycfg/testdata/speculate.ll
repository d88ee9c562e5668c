; Diamonds and triangles that become selects.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @note(i32)
declare void @llvm.assume(i1)
declare void @llvm.pseudoprobe(i64, i64, i32, i64)

@somewhere = external global i8

@cell = global i32 5

; The select takes the weights, and nsw may stay.
; fires: flattened-diamond
; run: @diamond(i1 false, i32 2147483647) == -4
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right, !prof !0
left:
  %a = add nsw i32 %x, 1
  br label %join
right:
  %b = shl i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; declines: flattened-diamond
define i32 @too_costly(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %s = add i32 %x, 1
  %t = mul i32 %s, %x
  %a = xor i32 %t, 9
  br label %join
right:
  %u = shl i32 %x, 2
  %b = or i32 %u, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; fires: flattened-diamond
define float @one_expensive(i1 %c, float %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %s = fdiv float 1.0, %x
  br label %join
right:
  br label %join
join:
  %r = phi nsz float [ %s, %left ], [ %x, %right ]
  ret float %r
}

; declines: flattened-diamond
; run: @may_trap(i1 false, i32 0) == 0
define i32 @may_trap(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = udiv i32 7, %x
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; declines: flattened-diamond
define i32 @four_phis(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %p0 = phi i32 [ 0, %left ], [ %x, %right ]
  %p1 = phi i32 [ 1, %left ], [ %x, %right ]
  %p2 = phi i32 [ 2, %left ], [ %x, %right ]
  %p3 = phi i32 [ 3, %left ], [ %x, %right ]
  %s = add i32 %p0, %p1
  %t = mul i32 %p2, %p3
  %r = xor i32 %s, %t
  ret i32 %r
}

; declines: flattened-diamond
define i32 @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right, !prof !1
left:
  %a = add i32 %x, 1
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; fires: flattened-diamond
define i32 @unpredictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right, !prof !1, !unpredictable !2
left:
  %a = add i32 %x, 1
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; declines: flattened-diamond
define i32 @fuzzed(i1 %c, i32 %x) optforfuzzing {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, 1
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; What made a violation undefined goes, and what makes it poison stays.
; fires: flattened-diamond
; run: @safe_load(i1 true, i32 0) == 5
define i32 @safe_load(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr @cell, !range !3, !noundef !2, !invariant.load !2
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; declines: flattened-diamond
; run: @unsafe_load(i1 false, i32 3, ptr null) == 3
define i32 @unsafe_load(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; fires: flattened-diamond
define i32 @repeated_load(i1 %c, ptr %p) {
entry:
  %x = load i32, ptr %p
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; declines: flattened-diamond
define i32 @sanitised_load(i1 %c, i32 %x) sanitize_thread {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr @cell
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; declines: flattened-diamond
define i32 @taken_arm(i1 %c, i32 %x, ptr %p) {
entry:
  store ptr blockaddress(@taken_arm, %left), ptr %p
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, 1
  br label %join
right:
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %right ]
  ret i32 %r
}

; fires: speculated-triangle
; run: @shared_join(i1 true, i1 false, i32 1) == 2
; run: @shared_join(i1 false, i1 false, i32 1) == 1
define i32 @shared_join(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  br i1 %c, label %left, label %join
left:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; fires: speculated-triangle
; run: @with_assumption(i1 false, i1 false, i32 50) == 50
define i32 @with_assumption(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  br i1 %c, label %left, label %join
left:
  %small = icmp ult i32 %x, 9
  call void @llvm.assume(i1 %small)
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; declines: speculated-triangle
define i32 @two_instructions(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  br i1 %c, label %left, label %join
left:
  %s = add i32 %x, 1
  %a = mul i32 %s, %x
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; declines: speculated-triangle
define i32 @expensive_instruction(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  br i1 %c, label %left, label %join
left:
  %a = sdiv i32 %x, 7
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; declines: speculated-triangle
define i32 @three_selects(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  br i1 %c, label %left, label %join
left:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  %r1 = phi i32 [ 1, %left ], [ %x, %head ], [ 0, %busy ]
  %r2 = phi i32 [ 2, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; declines: speculated-triangle
define i32 @float_condition(float %f, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  %c = fcmp olt float %f, 1.0
  br i1 %c, label %left, label %join
left:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; declines: speculated-triangle
define i32 @sinkable_operand(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  %s = mul i32 %x, %x
  br i1 %c, label %left, label %join
left:
  %a = add i32 %s, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; declines: speculated-triangle
define i32 @rare_arm(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %busy, label %head
busy:
  call void @note(i32 1)
  br label %join
head:
  br i1 %c, label %left, label %join, !prof !1
left:
  %a = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %x, %head ], [ 0, %busy ]
  ret i32 %r
}

; What nothing uses is dropped on the way.
; fires: flattened-diamond
define i32 @constant_expression(i32 %x) {
entry:
  br i1 ptrtoint (ptr @somewhere to i1), label %side, label %join
side:
  %unused = mul i32 %x, %x
  %y = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %y, %side ]
  ret i32 %r
}

; fires: speculated-triangle
define i32 @probed_arm(i1 %c, i32 %x) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @llvm.pseudoprobe(i64 1, i64 2, i32 0, i64 -1)
  %y = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %y, %side ]
  ret i32 %r
}

; fires: swept-arm
define void @dead_load(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %side, label %join
side:
  %unused = load i32, ptr %p
  br label %join
join:
  ret void
}

; declines: swept-arm
define void @unused_volatile_load(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %side, label %join
side:
  %unused = load volatile i32, ptr %p
  br label %join
join:
  ret void
}

; fires: speculated-triangle
define void @only_an_assumption(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %side, label %join
side:
  call void @llvm.assume(i1 %d)
  br label %join
join:
  ret void
}

!0 = !{!"branch_weights", i32 7, i32 2}
!1 = !{!"branch_weights", i32 1, i32 99}
!2 = !{}
!3 = !{i32 0, i32 10}

; From LLVM 16 on, !range only makes poison, and may stay on a speculated load.
!llvm.ident = !{!99}
!99 = !{!"clang version 22.1.0"}
