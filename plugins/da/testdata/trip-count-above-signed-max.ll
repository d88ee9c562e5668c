; The loop runs more than 2^63 times, so its trip count read as a signed number is negative and every iteration looks out of range.
; MUST-DEPEND: long 0 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @long(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %latch ]
  %x = phi i64 [ -5, %entry ], [ %x1, %latch ]
  %near = icmp ult i64 %x, 64
  br i1 %near, label %first, label %latch
first:
  %p = getelementptr i8, ptr %a, i64 %x
  store i8 1, ptr %p
  br label %latch
latch:
  %q = getelementptr i8, ptr %a, i64 3
  store i8 2, ptr %q
  %x1 = add i64 %x, 1
  %i1 = add nuw i64 %i, 1
  %more = icmp ne i64 %i1, -16
  br i1 %more, label %loop, label %done
done:
  ret void
}
