declare void @work(i64)
declare i1 @again()

; Only the first iteration differs.
; run: @first(i64 20, i64 7)
; run: @first(i64 1, i64 0)
define void @first(i64 %n, i64 %k) {
entry:
  br label %outer
outer:
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %next, %latch ]
  %c = icmp ne i64 %i, 0
  br i1 %c, label %then, label %latch ; want "splitting the loop in 3"
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %row.end
row.end:
  %again = call i1 @again()
  br i1 %again, label %outer, label %done
done:
  ret void
}

; The branch turns at a known place.
; run: @early(i64 20, i64 7)
; run: @early(i64 1, i64 0)
define void @early(i64 %n, i64 %k) {
entry:
  br label %outer
outer:
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %next, %latch ]
  %c = icmp ult i64 %i, 16
  br i1 %c, label %then, label %latch ; want "splitting the loop in 2"
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %row.end
row.end:
  %again = call i1 @again()
  br i1 %again, label %outer, label %done
done:
  ret void
}

; It may turn at once, every time round the outer loop.
; run: @unknown(i64 20, i64 7)
; run: @unknown(i64 1, i64 0)
define void @unknown(i64 %n, i64 %k) {
entry:
  br label %outer
outer:
  br label %loop
loop:
  %i = phi i64 [ 0, %outer ], [ %next, %latch ]
  %c = icmp ult i64 %i, %k
  br i1 %c, label %then, label %latch ; want "how long the branch goes one way"
then:
  call void @work(i64 %i)
  br label %latch
latch:
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %row.end
row.end:
  %again = call i1 @again()
  br i1 %again, label %outer, label %done
done:
  ret void
}
