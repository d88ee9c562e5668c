; The subscripts wrap around, so they come back to cells that a test over unbounded integers calls unreachable.
; MUST-DEPEND: ring 0 0
; MUST-DEPEND: ring 0 1
; MUST-DEPEND: lap 0 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @ring(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %n = trunc i64 %i to i8
  %k = zext i8 %n to i64
  %p = getelementptr inbounds i8, ptr %a, i64 %k
  store i8 1, ptr %p
  %m = add i8 %n, 1
  %m3 = mul i8 %m, 3
  %k2 = zext i8 %m3 to i64
  %q = getelementptr inbounds i8, ptr %a, i64 %k2
  %v = load i8, ptr %q
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 300
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @lap(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %latch ]
  %x = phi i64 [ 0, %entry ], [ %x1, %latch ]
  %y = phi i64 [ 2, %entry ], [ %y1, %latch ]
  %x.ok = icmp ult i64 %x, 64
  br i1 %x.ok, label %first, label %between
first:
  %p = getelementptr i8, ptr %a, i64 %x
  store i8 1, ptr %p
  br label %between
between:
  %y.ok = icmp ult i64 %y, 64
  br i1 %y.ok, label %second, label %latch
second:
  %q = getelementptr i8, ptr %a, i64 %y
  store i8 2, ptr %q
  br label %latch
latch:
  %x1 = add i64 %x, 6148914691236517206
  %y1 = add i64 %y, 6148914691236517206
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
