; Comparing only start addresses misses that a wide access covers a narrow one that starts later.
; MUST-DEPEND: inside 0 1
; MUST-DEPEND: strided 0 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define i16 @inside(ptr %a) {
entry:
  store i64 1, ptr %a, align 8
  %part = getelementptr inbounds i8, ptr %a, i64 6
  %v = load i16, ptr %part, align 2
  ret i16 %v
}

define void @strided(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i1, %loop ]
  %word = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 7, ptr %word, align 4
  %top = getelementptr inbounds i8, ptr %word, i64 3
  %v = load i8, ptr %top, align 1
  %i1 = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %i1, 20
  br i1 %more, label %loop, label %done
done:
  ret void
}
