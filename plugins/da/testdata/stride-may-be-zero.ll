; The stride is a parameter that may be 0, in which case every iteration writes the same cell.
; MUST-DEPEND: fill 0 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @fill(ptr %a, i64 %step) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %off = mul nsw i64 %i, %step
  %p = getelementptr inbounds i8, ptr %a, i64 %off
  store i8 1, ptr %p
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 50
  br i1 %more, label %loop, label %done
done:
  ret void
}
