; options: cost-threshold=-1

target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; The flat loop is no shorter than the inner one.
; run: @saves_nothing(i32 3, i32 4)
define i32 @saves_nothing(i32 %n, i32 %m) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %end ]
  %any = icmp slt i32 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 0)
  %j.next = add nsw i32 %j, 1
  %more = icmp slt i32 %j.next, %m
  br i1 %more, label %inner, label %end ; want "would gain 0 instructions"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}

; It needs no addition.
; run: @saves_one(i64 3, i64 4)
define i32 @saves_one(i64 %n, i64 %m) {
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
