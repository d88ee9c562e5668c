declare i32 @decode(i8)
declare void @put(i32)
declare void @barrier() convergent

; A byte below 128 may still be above 126.
; run: @open(i8 120)
define void @open(i8 %from) {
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
  %bad = icmp ugt i32 %c, 126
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

; Copying is not for functions that are optimised for size.
; run: @small(i8 120)
define void @small(i8 %from) optsize {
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

; A convergent call must stay one call.
; run: @convergent(i8 120)
define void @convergent(i8 %from) {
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
  call void @barrier()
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

; A counted loop without calls is for the vectoriser.
; run: @vector(i8 120)
define void @vector(i8 %from) {
entry:
  br label %loop
loop:
  %b = phi i8 [ %from, %entry ], [ %next, %latch ]
  %wide = zext i8 %b to i32
  %ascii = icmp sgt i8 %b, -1
  br i1 %ascii, label %join, label %long
long:
  %d = mul i32 %wide, 9000
  br label %join
join:
  %c = phi i32 [ %wide, %loop ], [ %d, %long ]
  %bad = icmp ugt i32 %c, 1114111
  br i1 %bad, label %fail, label %latch
fail:
  store i32 %c, ptr @out
  br label %latch
latch:
  %next = add i8 %b, 1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

@out = global i32 0
