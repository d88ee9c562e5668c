; One store to a[2*i-3*j+30] revisits cells in later iterations even though its two subscripts are textually equal.
; MUST-DEPEND: diag 0 0
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @diag(ptr %a) {
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i1, %row.end ]
  br label %col
col:
  %j = phi i64 [ 0, %row ], [ %j1, %col ]
  %x = mul nuw nsw i64 %i, 2
  %y = mul nsw i64 %j, -3
  %d = add nsw i64 %x, %y
  %k = add nsw i64 %d, 30
  %p = getelementptr inbounds i32, ptr %a, i64 %k
  store i32 1, ptr %p
  %j1 = add nuw nsw i64 %j, 1
  %more = icmp ne i64 %j1, 3
  br i1 %more, label %col, label %row.end
row.end:
  %i1 = add nuw nsw i64 %i, 1
  %again = icmp ne i64 %i1, 4
  br i1 %again, label %row, label %done
done:
  ret void
}
