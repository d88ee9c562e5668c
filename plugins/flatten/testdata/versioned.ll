target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; The product may wrap to a small number.
; run: @product_overflows(i64 3, i64 4) == 12
; run: @product_overflows(i64 -9223372036854775807, i64 2) == -1
define i32 @product_overflows(i64 %n, i64 %m) {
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
  br i1 %enough, label %leave, label %latch ; want "behind a run-time test"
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

; Here it cannot: the nest would run off the end of its object first.
; run: @walks_memory(i64 3, i64 4)
define i32 @walks_memory(i64 %n, i64 %m) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %end ]
  %row = mul i64 %i, %m
  %any = icmp ult i64 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %x = add i64 %row, %j
  %cell = getelementptr i32, ptr @cells, i64 %x
  store i32 7, ptr %cell
  %j.next = add i64 %j, 1
  %more = icmp ult i64 %j.next, %m
  br i1 %more, label %inner, label %end ; want "flattened 2 loops into one"
end:
  %i.next = add i64 %i, 1
  %rows = icmp ult i64 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; Without a guard, a row of length 0 runs once.
; run: @runs_once(i32 3, i32 4)
; run: @runs_once(i32 3, i32 0)
; run: @runs_once(i32 3, i32 -2)
; run: @runs_once(i32 -1, i32 2)
define i32 @runs_once(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %m
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "behind a run-time test"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; The offset of a row wraps in 8 bits.
; run: @row_offset_wraps(i8 3, i8 4)
; run: @row_offset_wraps(i8 30, i8 10)
define i32 @row_offset_wraps(i8 %n, i8 %m) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %end ]
  %narrow = mul i8 %i, %m
  %row = zext i8 %narrow to i32
  %any = icmp ult i8 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
  %column = zext i8 %j to i32
  %x = add i32 %row, %column
  call void @use(i32 %x)
  %j.next = add i8 %j, 1
  %more = icmp ult i8 %j.next, %m
  br i1 %more, label %inner, label %end ; want "behind a run-time test"
end:
  %i.next = add i8 %i, 1
  %rows = icmp ult i8 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; The rows may have no gaps.
; run: @dense(i32 3, i32 4, i32 4)
; run: @dense(i32 3, i32 4, i32 5)
define i32 @dense(i32 %n, i32 %m, i32 %pitch) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %row = mul nsw i32 %i, %pitch
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %x = add nsw i32 %row, %j
  call void @use(i32 %x)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "behind a run-time test"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}
