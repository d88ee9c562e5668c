; The value leaves two loops by two exits, which meet again.
; run: @nest(i32 5) == 5
; run: @nest(i32 100) == 12
define i32 @nest(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %sum, %outer.latch ]
  br label %inner
inner:
  %j = phi i32 [ 1, %outer ], [ %j.next, %inner.latch ]
  %sum = add i32 %i, %j
  %found = icmp eq i32 %sum, %n
  br i1 %found, label %early, label %inner.latch
inner.latch:
  %j.next = add i32 %j, 1
  %row = icmp ult i32 %j, 3
  br i1 %row, label %inner, label %outer.latch
outer.latch:
  %more = icmp ult i32 %sum, 10
  br i1 %more, label %outer, label %late
early:
  br label %join
late:
  br label %join
join:
  ret i32 %sum
}
