; options: rounds=1
declare i32 @decode(i8)
declare void @put(i32)
declare void @barrier() convergent

; The range of the byte settles the test after the join.
; run: @range(i8 120)
define void @range(i8 %from) {
entry:
  br label %loop
loop:
  %b = phi i8 [ %from, %entry ], [ %next, %latch ]
  %wide = zext i8 %b to i32
  %ascii = icmp sgt i8 %b, -1
  br i1 %ascii, label %join, label %long ; want "specialised"
long:
  %d = call i32 @decode(i8 %b)
  br label %join
join:
  %c = phi i32 [ %wide, %loop ], [ %d, %long ]
  %bad = icmp ugt i32 %c, 1114111
  br i1 %bad, label %fail, label %latch
fail:
  call void @put(i32 %c)
  br label %latch
latch:
  %next = add i8 %b, 1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; So does a bit that is known to be set.
; run: @bits(i8 120)
define void @bits(i8 %from) {
entry:
  br label %loop
loop:
  %b = phi i8 [ %from, %entry ], [ %next, %latch ]
  %wide = zext i8 %b to i32
  %ascii = trunc i8 %b to i1
  br i1 %ascii, label %join, label %long ; want "specialised"
long:
  %d = call i32 @decode(i8 %b)
  br label %join
join:
  %c = phi i32 [ %wide, %loop ], [ %d, %long ]
  %low = and i32 %c, 1
  %bad = icmp eq i32 %low, 0
  br i1 %bad, label %fail, label %latch
fail:
  call void @put(i32 %c)
  br label %latch
latch:
  %next = add i8 %b, 1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
