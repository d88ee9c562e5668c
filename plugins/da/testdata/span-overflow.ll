; Stride times trip count overflows to a negative number, which makes a small distance look larger than the whole span of the loop.
; MUST-DEPEND: same 0 1
; MUST-DEPEND: cross 0 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @same(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %latch ]
  %x = phi i64 [ -4611686018427387899, %entry ], [ %x1, %latch ]
  %y = phi i64 [ -6917529027641081851, %entry ], [ %y1, %latch ]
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
  %x1 = add nsw i64 %x, 2305843009213693952
  %y1 = add nsw i64 %y, 2305843009213693952
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @cross(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %latch ]
  %x = phi i64 [ -2305843009213693947, %entry ], [ %x1, %latch ]
  %y = phi i64 [ 2305843009213693957, %entry ], [ %y1, %latch ]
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
  %x1 = add nsw i64 %x, 2305843009213693952
  %y1 = add nsw i64 %y, -2305843009213693952
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
