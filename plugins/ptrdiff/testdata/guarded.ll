@text = constant [20 x i8] c"\00\00abcdefghijklmn\00\00\00\00"
@room = global i64 0

; Each test guards the next.
; run: @guarded(i64 0)
; run: @guarded(i64 7)
; run: @guarded(i64 -9223372036854775808)
; run: @guarded(i64 -9223372036854775806)
; run: @guarded(i64 9223372036854775807)
define i64 @guarded(i64 %n) {
entry:
  %start = getelementptr i8, ptr @text, i64 8
  %end = getelementptr i8, ptr %start, i64 %n
  %e = ptrtoint ptr %end to i64
  %s = ptrtoint ptr %start to i64
  %d0 = sub i64 %e, %s
  %ok = icmp sgt i64 %d0, 1
  br i1 %ok, label %loop, label %done
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %latch ]
  %i = phi i64 [ 1, %entry ], [ %j, %latch ]
  %byte = load i8, ptr %p
  %stop = icmp eq i8 %byte, 0
  br i1 %stop, label %done, label %latch
latch:
  %j = add i64 %i, 1
  %next = getelementptr i8, ptr %p, i64 2
  %a = ptrtoint ptr %next to i64
  %d = sub i64 %e, %a
  %more = icmp sgt i64 %d, 1 ; want "became one comparison"
  br i1 %more, label %loop, label %done
done:
  %trips = phi i64 [ 0, %entry ], [ %i, %loop ], [ %j, %latch ]
  ret i64 %trips
}

; The way in has no guard, and keeps the old test.
; run: @top(i64 3) == 3
; run: @top(i64 -9223372036854775808) == 0
define i64 @top(i64 %n) {
entry:
  %end = getelementptr i8, ptr @text, i64 %n
  %e = ptrtoint ptr %end to i64
  br label %loop
loop:
  %p = phi ptr [ @text, %entry ], [ %next, %body ]
  %i = phi i64 [ 0, %entry ], [ %j, %body ]
  %a = ptrtoint ptr %p to i64
  %d = sub i64 %e, %a
  %empty = icmp slt i64 %d, 1 ; want "became one comparison"
  br i1 %empty, label %done, label %body
body:
  %j = add i64 %i, 1
  %next = getelementptr i8, ptr %p, i64 1
  %enough = icmp eq i64 %j, 10
  br i1 %enough, label %done, label %loop
done:
  ret i64 %i
}
