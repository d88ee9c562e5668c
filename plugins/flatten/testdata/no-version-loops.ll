; options: no-version-loops

target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; It needs a run-time test.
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
  br i1 %enough, label %leave, label %latch ; want "version-loops is off"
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

; It needs none.
; run: @plain(i32 3, i32 4)
define i32 @plain(i32 %n, i32 %m) {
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
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}
