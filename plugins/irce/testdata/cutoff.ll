; options: loop-size-cutoff=2
target datalayout = "e-i64:64-n8:16:32:64"

@out = global [256 x i8] zeroinitializer

declare void @fail(i64) cold

; Two blocks are too many.
define i64 @over(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "loop-size-cutoff is 2"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}
