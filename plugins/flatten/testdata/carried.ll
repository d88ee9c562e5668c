target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; Only the inner loop changes the sum.
; run: @sum(i32 3, i32 4) == 66
; run: @sum(i32 3, i32 0) == 0
define i32 @sum(i32 %n, i32 %m) {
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
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %after = phi i32 [ %kept, %outer ], [ %sum.next, %inner ]
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
}

; The sum goes through memory from row to row.
; run: @sum_in_memory(i32 3, i32 4)
define i32 @sum_in_memory(i32 %n, i32 %m) {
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
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  store i32 %sum.next, ptr @word
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; A running index that indvars has widened.
; run: @widened(i32 3, i32 4) == 12
define i32 @widened(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %kept = phi i32 [ 0, %entry ], [ %after, %end ]
  %wide = sext i32 %kept to i64
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %k = phi i64 [ %wide, %outer ], [ %k.next, %inner ]
  %cell = getelementptr inbounds i32, ptr @cells, i64 %k
  store i32 7, ptr %cell
  %k.next = add nsw i64 %k, 1
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %after = trunc nsw i64 %k.next to i32
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 %after
}

; Counters that are used after the nest get formulas.
; run: @counters_after(i32 3, i32 4) == 7
; run: @counters_after(i32 3, i32 0) == 3
; run: @counters_after(i32 -1, i32 2) == 3
define i32 @counters_after(i32 %n, i32 %m) {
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
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %last = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  %both = add i32 %i.next, %last
  ret i32 %both
}

declare void @llvm.assume(i1)
