; Tests that are skipped along the edges that decide them.

declare void @note(i32)
declare void @other()
declare i32 @next()
declare i1 @more()
declare void @barrier() convergent
declare void @once() noduplicate

; fires: threaded-test
; run: @constant_inputs(i1 true)
; run: @constant_inputs(i1 false)
define void @constant_inputs(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %d = phi i1 [ true, %left ], [ false, %right ]
  call void @note(i32 2)
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @convergent_call(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %d = phi i1 [ true, %left ], [ false, %right ]
  call void @barrier()
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @noduplicate_call(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %d = phi i1 [ true, %left ], [ false, %right ]
  call void @once()
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @long_block(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %d = phi i1 [ true, %left ], [ false, %right ]
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  call void @other()
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @value_is_live(i1 %c, i1 %e) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %d = phi i1 [ true, %left ], [ %e, %right ]
  %v = call i32 @next()
  br i1 %d, label %then, label %out
then:
  call void @note(i32 %v)
  br label %out
out:
  ret void
}

; fires: threaded-test
; run: @same_condition(i1 true)
; run: @same_condition(i1 false)
define void @same_condition(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @note(i32 1)
  br label %join
join:
  call void @note(i32 2)
  br i1 %c, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; fires: threaded-test
; run: @compare_of_constants(i1 true)
; run: @compare_of_constants(i1 false)
define void @compare_of_constants(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %s = phi i32 [ 1, %left ], [ 2, %right ]
  %d = icmp eq i32 %s, 1
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @compare_with_variable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %s = phi i32 [ 1, %left ], [ 2, %right ]
  %d = icmp eq i32 %s, %x
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @copy_when_optimising_for_size(i1 %c) optsize {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %s = phi i32 [ 1, %left ], [ 2, %right ]
  call void @other()
  %d = icmp eq i32 %s, 1
  br i1 %d, label %then, label %out
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; fires: threaded-test
; run: @switch_on_constants(i1 true, i32 0)
; run: @switch_on_constants(i1 false, i32 7)
; run: @switch_on_constants(i1 false, i32 0)
define void @switch_on_constants(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @note(i32 1)
  br label %join
right:
  call void @other()
  br label %join
join:
  %s = phi i32 [ 1, %left ], [ %x, %right ]
  switch i32 %s, label %out [
    i32 1, label %then
    i32 7, label %then
  ]
then:
  call void @note(i32 3)
  br label %out
out:
  ret void
}

; declines: threaded-test
define void @loop_header() {
entry:
  br label %loop
loop:
  %go = phi i1 [ true, %entry ], [ %again, %body ]
  br i1 %go, label %body, label %out
body:
  %again = call i1 @more()
  br label %loop
out:
  ret void
}
