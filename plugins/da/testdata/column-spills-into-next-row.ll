; The column subscript runs outside its row, so accesses to different rows can still touch the same cell.
; MUST-DEPEND: down 0 1
; MUST-DEPEND: symbolic 0 1
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

define void @down(ptr %a) {
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i1, %row.end ]
  br label %col
col:
  %j = phi i64 [ 0, %row ], [ %j1, %col ]
  %even = mul nuw nsw i64 %i, 2
  %c = sub nsw i64 11, %j
  %p = getelementptr inbounds [8 x i32], ptr %a, i64 %even, i64 %c
  store i32 1, ptr %p
  %odd = add nuw nsw i64 %even, 1
  %q = getelementptr inbounds [8 x i32], ptr %a, i64 %odd, i64 %j
  %v = load i32, ptr %q
  %j1 = add nuw nsw i64 %j, 1
  %more = icmp ne i64 %j1, 6
  br i1 %more, label %col, label %row.end
row.end:
  %i1 = add nuw nsw i64 %i, 1
  %again = icmp ne i64 %i1, 4
  br i1 %again, label %row, label %done
done:
  ret void
}

define void @symbolic(ptr %a, i64 %w) {
entry:
  br label %row
row:
  %i = phi i64 [ 0, %entry ], [ %i1, %row.end ]
  br label %col
col:
  %j = phi i64 [ 0, %row ], [ %j1, %col ]
  %even = mul nuw nsw i64 %i, 2
  %r0 = mul nsw i64 %even, %w
  %k0 = add nsw i64 %r0, %j
  %p = getelementptr inbounds i32, ptr %a, i64 %k0
  store i32 1, ptr %p
  %odd = add nuw nsw i64 %even, 1
  %r1 = mul nsw i64 %odd, %w
  %k1 = add nsw i64 %r1, %j
  %q = getelementptr inbounds i32, ptr %a, i64 %k1
  %v = load i32, ptr %q
  %j1 = add nuw nsw i64 %j, 1
  %more = icmp ne i64 %j1, 6
  br i1 %more, label %col, label %row.end
row.end:
  %i1 = add nuw nsw i64 %i, 1
  %again = icmp ne i64 %i1, 4
  br i1 %again, label %row, label %done
done:
  ret void
}
