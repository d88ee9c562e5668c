@table = global [1024 x i8] zeroinitializer

; The counter is pinned, and the test moves to its new value.
; run: @search(i8 0)
; run: @search(i8 5)
; run: @search(i8 127)
; run: @search(i8 -128)
define i8 @search(i8 %n) {
entry:
  %enter = icmp sgt i8 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr getelementptr (i8, ptr @table, i64 512), i8 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch ; want "pinned"
latch:
  %next = add nsw i8 %i, -1
  %more = icmp sgt i8 %i, 1
  br i1 %more, label %loop, label %done
done:
  %result = phi i8 [ 0, %entry ], [ %i, %loop ], [ 1, %latch ]
  ret i8 %result
}

; The counter may start at -128, so the test stays on the old value.
; run: @wraps(i8 0)
; run: @wraps(i8 5)
; run: @wraps(i8 127)
; run: @wraps(i8 -128)
define i8 @wraps(i8 %n) {
entry:
  %enter = icmp ne i8 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr getelementptr (i8, ptr @table, i64 512), i8 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch ; want "pinned"
latch:
  %next = add nsw i8 %i, -1
  %more = icmp sgt i8 %i, 1
  br i1 %more, label %loop, label %done
done:
  %result = phi i8 [ 0, %entry ], [ %i, %loop ], [ 1, %latch ]
  ret i8 %result
}
