@text = constant [20 x i8] c"\00\00abcdefghijklmn\00\00\00\00"
@room = global i64 0

; The first test does not show that the difference is far from the least number.
; run: @unguarded(i64 0)
; run: @unguarded(i64 7)
; run: @unguarded(i64 -9223372036854775808)
; run: @unguarded(i64 -9223372036854775806)
; run: @unguarded(i64 9223372036854775807)
define i64 @unguarded(i64 %n) {
entry:
  %start = getelementptr i8, ptr @text, i64 8
  %end = getelementptr i8, ptr %start, i64 %n
  %e = ptrtoint ptr %end to i64
  %s = ptrtoint ptr %start to i64
  %d0 = sub i64 %e, %s
  %ok = icmp ne i64 %d0, 0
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
  %more = icmp sgt i64 %d, 1 ; want "no earlier test"
  br i1 %more, label %loop, label %done
done:
  %trips = phi i64 [ 0, %entry ], [ %i, %loop ], [ %j, %latch ]
  ret i64 %trips
}

; A step down may wrap the difference.
; run: @backwards(i64 0)
; run: @backwards(i64 7)
; run: @backwards(i64 -9223372036854775808)
; run: @backwards(i64 -9223372036854775806)
; run: @backwards(i64 9223372036854775807)
define i64 @backwards(i64 %n) {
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
  %next = getelementptr i8, ptr %p, i64 -1
  %a = ptrtoint ptr %next to i64
  %d = sub i64 %e, %a
  %more = icmp sgt i64 %d, 1 ; want "no earlier test"
  br i1 %more, label %loop, label %done
done:
  %trips = phi i64 [ 0, %entry ], [ %i, %loop ], [ %j, %latch ]
  ret i64 %trips
}

; So may a step of any size.
; run: @leap(i64 0)
; run: @leap(i64 7)
; run: @leap(i64 -9223372036854775808)
; run: @leap(i64 -9223372036854775806)
; run: @leap(i64 9223372036854775807)
define i64 @leap(i64 %n) {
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
  %next = getelementptr i8, ptr %p, i64 %n
  %a = ptrtoint ptr %next to i64
  %d = sub i64 %e, %a
  %more = icmp sgt i64 %d, 1 ; want "no earlier test"
  br i1 %more, label %loop, label %done
done:
  %trips = phi i64 [ 0, %entry ], [ %i, %loop ], [ %j, %latch ]
  ret i64 %trips
}

; Every trip needs the difference itself.
; run: @needed(i64 0)
; run: @needed(i64 7)
; run: @needed(i64 -9223372036854775808)
; run: @needed(i64 -9223372036854775806)
; run: @needed(i64 9223372036854775807)
define i64 @needed(i64 %n) {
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
  store i64 %d, ptr @room
  %more = icmp sgt i64 %d, 1 ; want "needed anyway"
  br i1 %more, label %loop, label %done
done:
  %trips = phi i64 [ 0, %entry ], [ %i, %loop ], [ %j, %latch ]
  ret i64 %trips
}
