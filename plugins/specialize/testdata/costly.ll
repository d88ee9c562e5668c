; options: copy-threshold=1
declare i32 @decode(i8)
declare void @put(i32)
declare void @barrier() convergent

; The fold saves less than the copy costs.
; run: @costly(i8 120)
define void @costly(i8 %from) {
entry:
  br label %loop
loop:
  %b = phi i8 [ %from, %entry ], [ %next, %latch ]
  %wide = zext i8 %b to i32
  %ascii = icmp sgt i8 %b, -1
  br i1 %ascii, label %join, label %long
long:
  %d = call i32 @decode(i8 %b)
  br label %join
join:
  %c = phi i32 [ %wide, %loop ], [ %d, %long ]
  call void @put(i32 %c)
  call void @put(i32 %c)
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
