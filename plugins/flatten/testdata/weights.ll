target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; Ten rows of three make thirty iterations.
; run: @profiled(i32 3, i32 4)
define i32 @profiled(i32 %n, i32 %m) {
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
  br i1 %more, label %inner, label %end, !prof !0 ; want "flattened 2 loops into one"
end:
  %i.next = add nsw i32 %i, 1
  %rows = icmp slt i32 %i.next, %n
  br i1 %rows, label %outer, label %done, !prof !1
done:
  ret i32 0
}

!0 = !{!"branch_weights", i32 200, i32 100}
!1 = !{!"branch_weights", i32 90, i32 10}
