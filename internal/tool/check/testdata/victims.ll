; Each wrong pass goes wrong in one of these functions, and leaves those before it right.

declare i32 @log_it(i32)
declare void @update(ptr)

define i32 @mix(i32 %x, i32 %y) {
  %z = xor i32 %x, %y
  ret i32 %z
}

define i32 @cannot_overflow(i8 %x) {
  %wide = zext i8 %x to i32
  %sum = add i32 %wide, 1
  ret i32 %sum
}

define i32 @successor(i32 %x) {
  %mixed = call i32 @mix(i32 %x, i32 0)
  %sum = add i32 %mixed, 1
  ret i32 %sum
}

define i32 @choose(i1 %c, i32 %x, i32 %y) {
  %z = select i1 %c, i32 %x, i32 %y
  ret i32 %z
}

define i1 @both(i1 noundef %a, i32 %x) {
  %shifted = shl nuw i32 %x, 4
  %b = icmp ult i32 %shifted, 100
  %both = select i1 %a, i1 %b, i1 false
  ret i1 %both
}

define i32 @guarded_division(i32 noundef %x, i32 noundef %y) {
entry:
  %zero = icmp eq i32 %y, 0
  br i1 %zero, label %skip, label %divide
divide:
  %q = udiv i32 %x, %y
  ret i32 %q
skip:
  ret i32 0
}

define i32 @guarded_load(ptr noundef %p) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %skip, label %read
read:
  %x = load i32, ptr %p
  ret i32 %x
skip:
  ret i32 0
}

define void @guarded_store(i1 %c, ptr align 4 dereferenceable(4) %p) {
entry:
  br i1 %c, label %write, label %done
write:
  store i32 77, ptr %p
  br label %done
done:
  ret void
}

define i32 @quarter(i32 %x) {
  %q = sdiv i32 %x, 4
  ret i32 %q
}

define i32 @frozen(i32 %x) {
  %fixed = freeze i32 %x
  ret i32 %fixed
}

define i32 @overwritten(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define void @logs(i32 %x) {
  %ignored = call i32 @log_it(i32 %x)
  ret void
}

define ptr @far(ptr %p, i64 %n) {
  %q = getelementptr i32, ptr %p, i64 %n
  ret ptr %q
}

define double @plus_zero(double %x) {
  %y = fadd double %x, 0.0
  ret double %y
}

define i32 @magic(i32 %x) {
entry:
  switch i32 %x, label %other [ i32 1, label %known
                                i32 918273645, label %known ]
known:
  ret i32 1
other:
  ret i32 0
}

define i8 @distance(i8 %from, i8 %to) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %from, %entry ], [ %next, %loop ]
  %next = sub i8 %i, -1
  %more = icmp ne i8 %i, %to
  br i1 %more, label %loop, label %done
done:
  ret i8 %i
}

define i32 @remainder(i32 %x) {
  %r = srem i32 %x, 3
  ret i32 %r
}
