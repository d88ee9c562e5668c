declare void @put(i32)

; Both edges know how the test in the latch comes out.
; run: @changed(i32 0)
; run: @changed(i32 9)
define i32 @changed(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mark = phi i32 [ 0, %entry ], [ %marked, %latch ]
  call void @put(i32 %mark)
  %next = add i32 %i, 1
  %inside = icmp ult i32 %next, %n
  br i1 %inside, label %look, label %last
look:
  call void @put(i32 %next)
  br label %latch ; want "specialised"
last:
  call void @put(i32 0)
  br label %latch
latch:
  %marked = phi i32 [ %i, %look ], [ 7, %last ]
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %mark
}

; A second back edge that leaves %mark as it was would become an inner loop.
; run: @unchanged(i32 0)
; run: @unchanged(i32 9)
define i32 @unchanged(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mark = phi i32 [ 0, %entry ], [ %marked, %latch ]
  call void @put(i32 %mark)
  %next = add i32 %i, 1
  %inside = icmp ult i32 %next, %n
  br i1 %inside, label %look, label %last
look:
  call void @put(i32 %next)
  br label %latch
last:
  call void @put(i32 0)
  br label %latch ; want "specialised"
latch:
  %marked = phi i32 [ %mark, %look ], [ 7, %last ]
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %mark
}
