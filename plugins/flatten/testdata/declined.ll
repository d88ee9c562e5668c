target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; The body needs to know where a row begins.
; run: @uses_column(i32 3, i32 4)
define i32 @uses_column(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 %j)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "uses %j, which does not go on"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Or which row it is in.
; run: @uses_row(i32 3, i32 4)
define i32 @uses_row(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 %row)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "uses %row, which changes from row to row"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; There is a gap after each row.
; run: @padded(i32 3, i32 4)
define i32 @padded(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %pitch = add nsw i32 %m, 1
  %row = mul nsw i32 %i, %pitch
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "uses %row, which changes"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Each row is longer than the last.
; run: @triangle(i32 3, i32 4)
define i32 @triangle(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 0)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %i
  br i1 %more, label %inner, label %end ; want "not all of one length"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; The bound changes as the row runs.
; run: @unknown_length(i32 3, i32 4)
define i32 @unknown_length(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %bound = load volatile i32, ptr @word
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %bound
  br i1 %more, label %inner, label %end ; want "its trip count is not known"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; The body overwrites what the next row loads.
; run: @clobbered_load(i32 3, i32 4)
define i32 @clobbered_load(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %first = load i32, ptr @word
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %bumped = add i32 %first, 1
  store i32 %bumped, ptr @word
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "%first is read on each row"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Each row sums from 0.
; run: @sum_restarts(i32 3, i32 4)
define i32 @sum_restarts(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %after, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %x = add nsw i32 %row, %j
  %sum.next = add i32 %sum, %x
  call void @use(i32 %sum)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "uses %sum, which does not go on"
end:
  %after = phi i32 [ %kept, %outer ], [ %sum.next, %inner ]
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
}

; The outer loop changes the sum too.
; run: @sum_changes_between_rows(i32 3, i32 4)
define i32 @sum_changes_between_rows(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %doubled, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %kept, %outer ], [ %sum.next, %inner ]
  %x = add nsw i32 %row, %j
  %sum.next = add i32 %sum, %x
  call void @use(i32 %sum)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "uses %sum, which does not go on"
end:
  %after = phi i32 [ %kept, %outer ], [ %sum.next, %inner ]
  %doubled = shl i32 %after, 1
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
}

; The callee may read the sum of the rows so far.
; run: @sum_is_watched(i32 3, i32 4)
define i32 @sum_is_watched(i32 %n, i32 %m) {
entry:
  %some = icmp sgt i32 %m, 0
  call void @llvm.assume(i1 %some)
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %old = load i32, ptr @word
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %old, %outer ], [ %sum.next, %inner ]
  %x = add nsw i32 %row, %j
  %sum.next = add i32 %sum, %x
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "the store between the loops has an effect"
end:
  store i32 %sum.next, ptr @word
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; What the sum was before the last row.
; run: @last_row_start(i32 3, i32 4)
define i32 @last_row_start(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %after, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %sum = phi i32 [ %kept, %outer ], [ %sum.next, %inner ]
  %x = add nsw i32 %row, %j
  %sum.next = add i32 %sum, %x
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "%kept is used after the loop"
end:
  %after = phi i32 [ %kept, %outer ], [ %sum.next, %inner ]
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %kept
}

; Something happens at the end of each row.
; run: @call_per_row(i32 3, i32 4)
define i32 @call_per_row(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "the call between the loops has an effect"
end:
  call void @use(i32 -1)
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; A break leaves only the inner loop.
; run: @ends_row_early(i32 3, i32 4)
define i32 @ends_row_early(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %latch ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %found = icmp eq i32 %x, 6
  br i1 %found, label %end, label %latch ; want "ends a row or the nest before the count does"
latch:
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; The guard depends on the row.
; run: @skips_a_row(i32 3, i32 4)
define i32 @skips_a_row(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp ne i32 %i, 1
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "may go another way on each row"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Threads that meet in the body must not meet elsewhere.
; run: @convergent(i32 3, i32 4)
define i32 @convergent(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 0) convergent
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "is convergent"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Rows may depend on each other where their elements do not.
; run: @parallel(i32 3, i32 4)
define i32 @parallel(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end, !llvm.loop !0 ; want "marked parallel"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; It needs a fallback, and may not have one.
; run: @cannot_copy(i64 3, i64 4) == 12
; run: @cannot_copy(i64 -9223372036854775807, i64 2) == -1
define i32 @cannot_copy(i64 %n, i64 %m) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %after, %end ]
  %any = icmp ult i64 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %latch ]
  %k = phi i32 [ %kept, %outer ], [ %k.next, %latch ]
  call void @use(i32 0) noduplicate
  %k.next = add i32 %k, 1
  %enough = icmp eq i32 %k, 50
  br i1 %enough, label %leave, label %latch ; want "must not be copied"
latch:
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, %m
  br i1 %more, label %inner, label %end
end:
  %after = phi i32 [ %kept, %outer ], [ %k.next, %latch ]
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
leave:
  ret i32 -1
}

; Likewise.
; run: @small(i64 3, i64 4) == 12
; run: @small(i64 -9223372036854775807, i64 2) == -1
define i32 @small(i64 %n, i64 %m) optsize {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %after, %end ]
  %any = icmp ult i64 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %latch ]
  %k = phi i32 [ %kept, %outer ], [ %k.next, %latch ]
  %k.next = add i32 %k, 1
  %enough = icmp eq i32 %k, 50
  br i1 %enough, label %leave, label %latch ; want "optimised for size"
latch:
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, %m
  br i1 %more, label %inner, label %end
end:
  %after = phi i32 [ %kept, %outer ], [ %k.next, %latch ]
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
leave:
  ret i32 -1
}

declare void @llvm.assume(i1)

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.parallel_accesses", !2}
!2 = distinct !{}
