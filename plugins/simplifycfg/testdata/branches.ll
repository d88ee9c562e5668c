; Two branches that become one.
target datalayout = "e-m:e-i64:64-i128:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

declare void @note(i32)
declare i1 @llvm.experimental.widenable.condition()
declare void @llvm.experimental.deoptimize.isVoid(...)

; A select keeps poison in %x harmless. The weights become 21:51.
; fires: common-dest
; run: @both(i1 false, i32 poison)
; run: @both(i1 true, i32 4)
define void @both(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %out, !prof !0
second:
  %d = icmp sgt i32 %x, 3
  br i1 %d, label %then, label %out, !prof !1
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: common-dest
; run: @either_inverted(i32 1, i32 1)
; run: @either_inverted(i32 1, i32 3)
; run: @either_inverted(i32 9, i32 -9)
define void @either_inverted(i32 %y, i32 %x) {
entry:
  %c = icmp ult i32 %y, 9
  br i1 %c, label %second, label %out
second:
  %s = add i32 %x, %y
  %d = icmp sgt i32 %s, 3
  br i1 %d, label %out, label %then
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; If the second condition is poison so is the first, so a plain and will do.
; fires: common-dest
; run: @same_poison(i32 4)
; run: @same_poison(i32 30)
define void @same_poison(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 3
  br i1 %c, label %second, label %out
second:
  %d = icmp slt i32 %x, 30
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: common-dest
define void @two_bonus_instructions(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %out
second:
  %s = add i32 %x, 1
  %t = xor i32 %s, 5
  %d = icmp sgt i32 %t, 3
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; fires: common-dest
define void @two_vector_instructions(i1 %c, <2 x i32> %x) {
entry:
  br i1 %c, label %second, label %out
second:
  %s = add <2 x i32> %x, %x
  %t = extractelement <2 x i32> %s, i64 1
  %d = icmp sgt i32 %t, 3
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: common-dest
; run: @trapping_instruction(i1 false, i32 0)
define void @trapping_instruction(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %out
second:
  %s = udiv i32 9, %x
  %d = icmp sgt i32 %s, 3
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: common-dest
define void @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %out, !prof !2
second:
  %d = icmp sgt i32 %x, 3
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: common-dest
define i32 @inputs_differ(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %out
second:
  %d = icmp sgt i32 %x, 3
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  %r0 = phi i32 [ 0, %entry ], [ 7, %second ], [ 8, %then ]
  ret i32 %r0
}

; declines: common-dest
define void @value_used_later(i1 %c, i32 %x) {
entry:
  br i1 %c, label %second, label %out
second:
  %s = add i32 %x, 1
  %d = icmp sgt i32 %s, 3
  br i1 %d, label %then, label %out
then:
  call void @note(i32 %s)
  br label %out
out:
  ret void
}

; fires: merged-branch
; run: @bare_branch(i1 false, i1 poison) == 0
; run: @bare_branch(i1 true, i1 false) == 7
; run: @bare_branch(i1 true, i1 true) == 8
define i32 @bare_branch(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %out
second:
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  %r0 = phi i32 [ 0, %entry ], [ 7, %second ], [ 8, %then ]
  ret i32 %r0
}

; declines: merged-branch
define i32 @four_selects(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %out
second:
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  %r0 = phi i32 [ 0, %entry ], [ 7, %second ], [ 8, %then ]
  %r1 = phi i32 [ 1, %entry ], [ 7, %second ], [ 8, %then ]
  %r2 = phi i32 [ 2, %entry ], [ 7, %second ], [ 8, %then ]
  %r3 = phi i32 [ 3, %entry ], [ 7, %second ], [ 8, %then ]
  ret i32 %r0
}

; declines: merged-branch
define void @predictable_bare_branch(i1 %c, i1 %d) {
entry:
  br i1 %c, label %second, label %out, !prof !2
second:
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: merged-branch
; run: @endless_branch(i1 true, i1 false)
define void @endless_branch(i1 %c, i1 %d) {
entry:
  br i1 %c, label %spin, label %out
spin:
  br i1 %d, label %spin, label %out
out:
  ret void
}

; fires: mirrored-branches
; run: @mirrored(i1 true, i1 true)
; run: @mirrored(i1 true, i1 false)
; run: @mirrored(i1 false, i1 true)
; run: @mirrored(i1 false, i1 false)
define void @mirrored(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %same, label %differ
right:
  br i1 %d, label %differ, label %same
same:
  call void @note(i32 1)
  ret void
differ:
  call void @note(i32 2)
  ret void
}

; declines: mirrored-branches
define void @not_mirrored(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %left, label %right
left:
  br i1 %d, label %same, label %differ
right:
  br i1 %e, label %differ, label %same
same:
  call void @note(i32 1)
  ret void
differ:
  call void @note(i32 2)
  ret void
}

; fires: widened-exit
define void @widenable(i1 %c, ptr %p) {
entry:
  %free = call i1 @llvm.experimental.widenable.condition()
  %guard = and i1 %c, %free
  br i1 %guard, label %guarded, label %early
early:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 1) ]
  ret void
guarded:
  %v = load i1, ptr %p
  br i1 %v, label %out, label %late
late:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
out:
  ret void
}

; declines: widened-exit
define void @widenable_after_store(i1 %c, ptr %p) {
entry:
  %free = call i1 @llvm.experimental.widenable.condition()
  %guard = and i1 %c, %free
  br i1 %guard, label %guarded, label %early
early:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 1) ]
  ret void
guarded:
  store i1 true, ptr %p
  %v = load i1, ptr %p
  br i1 %v, label %out, label %late
late:
  call void (...) @llvm.experimental.deoptimize.isVoid() [ "deopt"(i32 2) ]
  ret void
out:
  ret void
}

!0 = !{!"branch_weights", i32 7, i32 2}
!1 = !{!"branch_weights", i32 3, i32 5}
!2 = !{!"branch_weights", i32 1, i32 2000}
