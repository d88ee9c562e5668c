; options: no-guess-strides

target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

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
  br i1 %more, label %inner, label %end ; want "uses %row"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done
done:
  ret i32 0
}
