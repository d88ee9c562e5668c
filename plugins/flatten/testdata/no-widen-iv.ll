; options: no-widen-iv

target datalayout = "e-i64:64-n8:16:32:64"

@cells = global [64 x i32] zeroinitializer
@word = global i32 1

declare void @use(i32)

; The product may overflow the type of the counters.
; run: @narrow(i8 3, i8 4)
; run: @narrow(i8 16, i8 16)
define i32 @narrow(i8 %n, i8 %m) {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %end ]
  %any = icmp ult i8 0, %m
  br i1 %any, label %inner, label %end
inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
  call void @use(i32 0)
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
