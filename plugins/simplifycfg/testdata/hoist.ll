; Code that all successors start with.
; options: hoist-common-insts

declare void @first()
declare void @second()
declare void @note(i32)
declare void @pair(i32, i32)
declare void @take(ptr)
declare void @barrier() convergent
declare i32 @llvm.umin.i32(i32, i32)
declare i32 @next(i1)
declare void @die() noreturn
declare void @llvm.lifetime.end.p0(ptr)

@cell = global i32 5

; Only the flags that both have are kept.
; fires: hoisted
; run: @commuted(i1 false, i32 -1)
define void @commuted(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nuw nsw i32 %x, 1
  call void @note(i32 %a)
  call void @first()
  br label %join
right:
  %b = add nsw i32 1, %x
  call void @note(i32 %b)
  call void @second()
  br label %join
join:
  ret void
}

; fires: hoisted
define void @metadata(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p, align 8, !range !0, !noundef !2, !tbaa !6
  call void @note(i32 %a)
  call void @first()
  br label %join
right:
  %b = load i32, ptr %p, align 4, !range !1, !tbaa !7
  call void @note(i32 %b)
  call void @second()
  br label %join
join:
  ret void
}

; fires: hoisted
define void @attributes(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @take(ptr nonnull dereferenceable(8) %p) cold
  call void @first()
  br label %join
right:
  call void @take(ptr dereferenceable(4) %p)
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
define void @conventions_differ(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 zeroext %x)
  call void @first()
  br label %join
right:
  call void @note(i32 signext %x)
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
define void @volatility_differs(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  store volatile i32 1, ptr %p
  call void @first()
  br label %join
right:
  store i32 1, ptr %p
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
define void @convergent_calls(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @barrier()
  call void @first()
  br label %join
right:
  call void @barrier()
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
define void @nomerge_calls(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1) nomerge
  call void @first()
  br label %join
right:
  call void @note(i32 1) nomerge
  call void @second()
  br label %join
join:
  ret void
}

; fires: hoisted
; run: @past_arithmetic(i1 true, i32 2)
define void @past_arithmetic(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add i32 %x, 1
  store i32 1, ptr @cell
  call void @note(i32 %a)
  call void @first()
  br label %join
right:
  %b = mul i32 %x, 3
  store i32 1, ptr @cell
  call void @note(i32 %b)
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
; run: @store_past_load(i1 true, ptr @cell, ptr @cell)
define void @store_past_load(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p
  store i32 1, ptr @cell
  call void @note(i32 %a)
  call void @first()
  br label %join
right:
  %b = load i32, ptr %q
  store i32 1, ptr @cell
  call void @note(i32 %b)
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
; run: @load_past_store(i1 true, ptr @cell, ptr @cell)
define void @load_past_store(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  store i32 1, ptr %p
  %a = load i32, ptr @cell
  call void @note(i32 %a)
  call void @first()
  br label %join
right:
  store i32 2, ptr %q
  %b = load i32, ptr @cell
  call void @note(i32 %b)
  call void @second()
  br label %join
join:
  ret void
}

; declines: hoisted
define void @division_past_call(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  %a = udiv i32 1, %x
  call void @note(i32 %a)
  call void @first()
  br label %join
right:
  call void @note(i32 2)
  %b = udiv i32 1, %x
  call void @note(i32 %b)
  call void @second()
  br label %join
join:
  ret void
}

; fires: hoisted
; run: @switch_arms(i32 1)
; run: @switch_arms(i32 9)
define void @switch_arms(i32 %x) {
entry:
  switch i32 %x, label %never [
    i32 1, label %one
    i32 4, label %one
    i32 9, label %two
  ]
one:
  call void @note(i32 %x)
  call void @first()
  ret void
two:
  call void @note(i32 %x)
  call void @second()
  ret void
never:
  unreachable
}

; fires: hoisted
; run: @mirrored_compare(i1 false, i32 1, i32 2)
; run: @mirrored_compare(i1 false, i32 2, i32 1)
define i1 @mirrored_compare(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = icmp slt i32 %x, %y
  call void @first()
  ret i1 %a
right:
  %b = icmp sgt i32 %y, %x
  call void @second()
  ret i1 %b
}

; declines: hoisted
; run: @opposite_compare(i1 false, i32 1, i32 2)
; run: @opposite_compare(i1 false, i32 2, i32 1)
define i1 @opposite_compare(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = icmp slt i32 %x, %y
  call void @first()
  ret i1 %a
right:
  %b = icmp sgt i32 %x, %y
  call void @second()
  ret i1 %b
}

; fires: hoisted
; run: @commuted_intrinsic(i1 false, i32 1, i32 2)
; run: @commuted_intrinsic(i1 false, i32 2, i32 1)
define i32 @commuted_intrinsic(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  call void @first()
  ret i32 %a
right:
  %b = call i32 @llvm.umin.i32(i32 %y, i32 %x)
  call void @second()
  ret i32 %b
}

; declines: hoisted
; run: @commuted_promise(i1 false, i32 1, i32 2)
; run: @commuted_promise(i1 false, i32 2, i32 1)
define i32 @commuted_promise(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call i32 @llvm.umin.i32(i32 noundef %x, i32 %y)
  call void @first()
  ret i32 %a
right:
  %b = call i32 @llvm.umin.i32(i32 noundef %y, i32 %x)
  call void @second()
  ret i32 %b
}

; fires: hoisted
define i32 @same_musttail(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = musttail call i32 @next(i1 %c)
  ret i32 %a
right:
  %b = musttail call i32 @next(i1 %c)
  ret i32 %b
}

; declines: hoisted
define i32 @musttail_after_work(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %x = add i32 1, 2
  %a = musttail call i32 @next(i1 %c)
  ret i32 %a
right:
  %y = add i32 3, 4
  %b = musttail call i32 @next(i1 %c)
  ret i32 %b
}

; fires: hoisted
define void @argument_memory(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = alloca inalloca i32
  call void @take(ptr %a)
  call void @first()
  ret void
right:
  %b = alloca inalloca i32
  call void @take(ptr %b)
  call void @second()
  ret void
}

!0 = !{i32 0, i32 4}
!1 = !{i32 2, i32 9}
!2 = !{}
!3 = !{!"root"}
!4 = !{!"char", !3, i64 0}
!5 = !{!"int", !4, i64 0}
!6 = !{!5, !5, i64 0}
!7 = !{!8, !8, i64 0}
!8 = !{!"float", !4, i64 0}
