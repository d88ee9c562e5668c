declare void @llvm.lifetime.start.p0(i64, ptr)
declare void @llvm.lifetime.end.p0(i64, ptr)

; %scratch is written in the loop but not live round it, so it needs no phi.
; run: @sum(i32 4) == 12
define i32 @sum(i32 %n) {
entry:
  %i = alloca i32
  %total = alloca i32
  %scratch = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %i)
  store i32 0, ptr %i
  store i32 0, ptr %total
  br label %test

test:
  %at = load i32, ptr %i
  %more = icmp slt i32 %at, %n
  br i1 %more, label %body, label %exit

body:
  store i32 %at, ptr %scratch
  %copy = load i32, ptr %scratch
  %twice = shl i32 %copy, 1
  store i32 %twice, ptr %scratch
  %term = load i32, ptr %scratch
  %old = load i32, ptr %total
  %new = add i32 %old, %term
  store i32 %new, ptr %total
  %next = add i32 %at, 1
  store i32 %next, ptr %i
  br label %test

exit:
  call void @llvm.lifetime.end.p0(i64 4, ptr %i)
  %result = load i32, ptr %total
  ret i32 %result
}

; run: @indirect(i32 5) == 5
define i32 @indirect(i32 %x) {
  %value = alloca i32
  %pointer = alloca ptr
  store ptr %value, ptr %pointer
  %p = load ptr, ptr %pointer
  store i32 %x, ptr %p
  %result = load i32, ptr %value
  ret i32 %result
}

; The unset path gives undef, which a poison %x must not stand for.
; run: @sometimes(i1 false, i32 poison)
define i32 @sometimes(i1 %c, i32 %x) {
entry:
  %slot = alloca i32
  br i1 %c, label %set, label %join

set:
  store i32 %x, ptr %slot
  br label %join

dead:
  %stale = load i32, ptr %slot
  store i32 %stale, ptr %slot
  br label %join

join:
  %result = load i32, ptr %slot
  ret i32 %result
}
