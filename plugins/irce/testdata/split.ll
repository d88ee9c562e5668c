target datalayout = "e-i64:64-n8:16:32:64"

@out = global [256 x i8] zeroinitializer

declare void @fail(i64) cold

; Nothing says that the exit is rare.
; run: @returns(i64 40, i64 50) == -1
; run: @returns(i64 40, i64 30) == 30
; run: @returns(i64 40, i64 0) == 0
; run: @returns(i64 2, i64 1) == 1
define i64 @returns(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad ; want "by splitting the loop in 2"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  ret i64 %i
done:
  ret i64 -1
}

; The profile says that it is.
; run: @profiled(i64 40, i64 50) == -1
; run: @profiled(i64 40, i64 30) == 30
define i64 @profiled(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %latch, label %bad, !prof !0 ; want "removed 1 range check with one test in front of the loop"
latch:
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
bad:
  ret i64 %i
done:
  ret i64 -1
}

; Two checks make way for one test, as the profile says that the loop is long.
; run: @uncounted(i64 3, i64 50) == 50
; run: @uncounted(i64 3, i64 0) == 0
define i64 @uncounted(i64 %n, i64 %len) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x = add i64 %i, %n
  %first = icmp ult i64 %i, %len
  %second = icmp ult i64 %x, 100
  %ok = and i1 %first, %second
  br i1 %ok, label %latch, label %bad ; want "removed 2 range checks by splitting the loop in 2"
latch:
  %p = getelementptr i8, ptr @out, i64 %i
  %byte = load i8, ptr %p
  %low = trunc i64 %i to i7
  %slot = zext i7 %low to i64
  %at = getelementptr i8, ptr @out, i64 %slot
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp eq i8 %byte, 0
  br i1 %more, label %loop, label %done, !prof !{!"branch_weights", i32 99, i32 1}
bad:
  call void @fail(i64 0)
  ret i64 %i
done:
  ret i64 -1
}

; The check is made only from iteration %w on, so a pre-loop takes those before.
; run: @window(i64 40, i64 35, i64 5) == -1
; run: @window(i64 40, i64 34, i64 5) == 39
; run: @window(i64 40, i64 0, i64 50) == -1
; run: @window(i64 40, i64 40, i64 0) == -1
define i64 @window(i64 %n, i64 %len, i64 %w) {
entry:
  br label %test
test:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %more = icmp ult i64 %i, %n
  br i1 %more, label %loop, label %done
loop:
  %full = icmp uge i64 %i, %w
  br i1 %full, label %check, label %latch
check:
  %x = sub i64 %i, %w
  %ok = icmp ult i64 %x, %len
  br i1 %ok, label %use, label %bad ; want "by splitting the loop in 3"
use:
  %at = getelementptr i8, ptr @out, i64 %x
  store i8 1, ptr %at
  br label %latch
latch:
  %next = add i64 %i, 1
  br label %test
bad:
  call void @fail(i64 %x)
  ret i64 %i
done:
  ret i64 -1
}

!0 = !{!"branch_weights", i32 2000, i32 1}
