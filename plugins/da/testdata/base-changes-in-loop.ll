; The base pointers change between iterations, so being distinct or a fixed distance apart within one iteration proves nothing across iterations.
; MUST-DEPEND: pingpong 0 1
; MUST-DEPEND: chase 1 2
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @pingpong(ptr noalias %a, ptr noalias %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %src = phi ptr [ %a, %entry ], [ %dst, %loop ]
  %dst = phi ptr [ %b, %entry ], [ %src, %loop ]
  %v = load i32, ptr %src
  store i32 %v, ptr %dst
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 6
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @chase(ptr %rows) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %slot = getelementptr inbounds ptr, ptr %rows, i64 %i
  %base = load ptr, ptr %slot
  store i32 1, ptr %base
  %second = getelementptr inbounds i32, ptr %base, i64 1
  store i32 2, ptr %second
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}
