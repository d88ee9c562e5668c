@table = global [1024 x i8] zeroinitializer

; A small loop whose counter nothing needs afterwards.
; run: @dies(i8 0)
; run: @dies(i8 5)
; run: @dies(i8 127)
; run: @dies(i8 -128)
define i8 @dies(i8 %n) {
entry:
  %enter = icmp sgt i8 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr getelementptr (i8, ptr @table, i64 512), i8 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch
latch:
  %next = add nsw i8 %i, -1
  %more = icmp sgt i8 %i, 1
  br i1 %more, label %loop, label %done
done:
  %result = phi i8 [ 0, %entry ], [ 2, %loop ], [ 1, %latch ]
  ret i8 %result
}

; Strength reduction saves a multiplication.
; run: @multiplies(i8 0)
; run: @multiplies(i8 5)
; run: @multiplies(i8 127)
; run: @multiplies(i8 -128)
define i8 @multiplies(i8 %n) {
entry:
  %enter = icmp sgt i8 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %slot = getelementptr [3 x i8], ptr getelementptr (i8, ptr @table, i64 512), i8 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %done, label %latch
latch:
  %next = add nsw i8 %i, -1
  %more = icmp sgt i8 %i, 1
  br i1 %more, label %loop, label %done
done:
  %result = phi i8 [ 0, %entry ], [ %i, %loop ], [ 1, %latch ]
  ret i8 %result
}

; A loop with one counted exit.
; run: @counted(i8 0)
; run: @counted(i8 5)
; run: @counted(i8 127)
; run: @counted(i8 -128)
define i8 @counted(i8 %n) {
entry:
  %enter = icmp sgt i8 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr getelementptr (i8, ptr @table, i64 512), i8 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br label %latch
latch:
  %next = add nsw i8 %i, -1
  %more = icmp sgt i8 %i, 1
  br i1 %more, label %loop, label %out
out:
  br label %done
done:
  %result = phi i8 [ 0, %entry ], [ %i, %out ]
  ret i8 %result
}

; An exit that never returns does not make it a search.
; run: @checked(i8 0)
; run: @checked(i8 5)
; run: @checked(i8 127)
; run: @checked(i8 -128)
define i8 @checked(i8 %n) {
entry:
  %enter = icmp sgt i8 %n, 0
  br i1 %enter, label %loop, label %done
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %latch ]
  %slot = getelementptr i8, ptr getelementptr (i8, ptr @table, i64 512), i8 %i
  %byte = load i8, ptr %slot
  %found = icmp ne i8 %byte, 0
  br i1 %found, label %fail, label %latch
fail:
  call void @abort()
  unreachable
latch:
  %next = add nsw i8 %i, -1
  %more = icmp sgt i8 %i, 1
  br i1 %more, label %loop, label %out
out:
  br label %done
done:
  %result = phi i8 [ 0, %entry ], [ %i, %out ]
  ret i8 %result
}

declare void @abort()
