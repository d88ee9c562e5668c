; Code that predecessors end with.
; options: sink-common-insts

declare void @first()
declare void @second()
declare void @note(i32)
declare void @pair(i32, i32)
declare void @take(ptr)
declare void @barrier() convergent
declare void @die() noreturn
declare void @llvm.lifetime.end.p0(ptr)

@cell = global i32 5

; fires: sunk
; run: @one_phi(i1 true, i32 3) == 12
; run: @one_phi(i1 false, i32 3) == 15
define i32 @one_phi(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  %s = add nsw i32 %x, 1
  %a = mul i32 %s, %x
  store i32 %a, ptr @cell
  br label %join
right:
  call void @second()
  %t = add i32 %x, 2
  %b = mul i32 %t, %x
  store i32 %b, ptr @cell
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; declines: sunk
define void @two_phis(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  call void @pair(i32 1, i32 2)
  br label %join
right:
  call void @second()
  call void @pair(i32 3, i32 4)
  br label %join
join:
  ret void
}

; fires: sunk
define void @two_phis_before_failing(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  call void @pair(i32 1, i32 2)
  br label %join
right:
  call void @second()
  call void @pair(i32 3, i32 4)
  br label %join
join:
  call void @die()
  unreachable
}

; declines: sunk
define void @two_callees(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  br label %join
right:
  call void @second()
  br label %join
join:
  ret void
}

; declines: sunk
define void @inline_assembly(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  call void asm sideeffect "nop", ""()
  br label %join
right:
  call void @second()
  call void asm sideeffect "nop", ""()
  br label %join
join:
  ret void
}

; declines: sunk
define void @convergent_calls(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  call void @barrier()
  br label %join
right:
  call void @second()
  call void @barrier()
  br label %join
join:
  ret void
}

; declines: sunk
define i32 @constant_divisors(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  %a = udiv i32 %x, 3
  br label %join
right:
  call void @second()
  %b = udiv i32 %x, 5
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; declines: sunk
define ptr @struct_fields(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  %a = getelementptr { i8, i32 }, ptr %p, i64 0, i32 0
  br label %join
right:
  call void @second()
  %b = getelementptr { i8, i32 }, ptr %p, i64 0, i32 1
  br label %join
join:
  %r = phi ptr [ %a, %left ], [ %b, %right ]
  ret ptr %r
}

; declines: sunk
define void @access_and_its_address(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  %a = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %a
  br label %join
right:
  call void @second()
  store i32 1, ptr %q
  br label %join
join:
  ret void
}

; declines: sunk
define void @lifetimes(i1 %c) {
entry:
  %p = alloca i32
  %q = alloca i32
  br i1 %c, label %left, label %right
left:
  call void @first()
  call void @llvm.lifetime.end.p0(ptr %p)
  br label %join
right:
  call void @second()
  call void @llvm.lifetime.end.p0(ptr %q)
  br label %join
join:
  ret void
}

; declines: sunk
define i32 @used_differently(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @first()
  %a = add i32 %x, 1
  br label %join
right:
  call void @second()
  %b = add i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ 0, %right ]
  ret i32 %r
}

; fires: sunk
; run: @some_predecessors(i1 true, i1 true)
; run: @some_predecessors(i1 true, i1 false)
; run: @some_predecessors(i1 false, i1 true)
; run: @some_predecessors(i1 false, i1 false)
define void @some_predecessors(i1 %c, i1 %d) {
entry:
  br i1 %d, label %head, label %join
head:
  br i1 %c, label %left, label %right
left:
  call void @first()
  call void @note(i32 1)
  br label %join
right:
  call void @second()
  call void @note(i32 2)
  br label %join
join:
  ret void
}

; declines: sunk
define i32 @only_arithmetic_of_some(i1 %c, i1 %d, i32 %x) {
entry:
  br i1 %d, label %head, label %join
head:
  br i1 %c, label %left, label %right
left:
  call void @first()
  %a = add i32 %x, 1
  br label %join
right:
  call void @second()
  %b = add i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ], [ 0, %entry ]
  ret i32 %r
}
