; options: min-trips=2 unroll=2

@table = global [4 x [16 x float]] [
  [16 x float] [float 0.0, float 1.0, float 2.0, float 3.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0],
  [16 x float] [float 4.0, float 5.0, float 6.0, float 7.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0],
  [16 x float] [float 8.0, float 9.0, float 10.0, float 11.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0],
  [16 x float] [float 12.0, float 13.0, float 14.0, float 15.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0, float 0.0]]
@sums = global [4 x float] zeroinitializer

; run: @columns(ptr @table, ptr @sums, i64 3)
; run: @columns(ptr @table, ptr @table, i64 4)
; run: @columns(ptr @table, ptr @sums, i64 0)
define void @columns(ptr %a, ptr %sums, i64 %n) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi float [ 0.0, %outer ], [ %more, %inner ]
  %p = getelementptr inbounds [16 x float], ptr %a, i64 %i, i64 %j
  %v = load float, ptr %p
  %more = fadd float %sum, %v
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %inner, label %latch
latch:
  %q = getelementptr inbounds float, ptr %sums, i64 %j
  store float %more, ptr %q
  %j.next = add nsw i64 %j, 1
  %go = icmp slt i64 %j.next, %n
  br i1 %go, label %outer, label %done ; want "interchanged it with loop %inner"
done:
  ret void
}

; Copies would be against its wishes.
define void @small(ptr %a, ptr %sums, i64 %n) optsize {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi float [ 0.0, %outer ], [ %more, %inner ]
  %p = getelementptr inbounds [16 x float], ptr %a, i64 %i, i64 %j
  %v = load float, ptr %p
  %more = fadd float %sum, %v
  %i.next = add nsw i64 %i, 1
  %again = icmp slt i64 %i.next, %n
  br i1 %again, label %inner, label %latch
latch:
  %q = getelementptr inbounds float, ptr %sums, i64 %j
  store float %more, ptr %q
  %j.next = add nsw i64 %j, 1
  %go = icmp slt i64 %j.next, %n
  br i1 %go, label %outer, label %done
done:
  ret void
}
