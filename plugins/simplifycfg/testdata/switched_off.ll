; Options that turn rewrites off, or lift a limit.
; options: no-speculate-blocks no-dominating-conds no-thread-phi-constants no-merge-identical-blocks no-keep-loops

declare void @note(i32)
declare void @first()
declare void @other()
declare void @die() noreturn
declare i1 @more()

; declines: flattened-diamond
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = add nsw i32 %x, 1
  br label %join
right:
  %b = shl i32 %x, 2
  br label %join
join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; declines: common-dest
define void @same_poison(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 3
  br i1 %c, label %second, label %out
second:
  %d = icmp slt i32 %x, 30
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: dominated-branch
define void @across_a_join(i32 %x) {
entry:
  %c = icmp sgt i32 %x, 10
  br i1 %c, label %inside, label %out
inside:
  %k = call i1 @more()
  br i1 %k, label %maybe, label %join
maybe:
  call void @note(i32 0)
  br label %join
join:
  %d = icmp sgt i32 %x, 5
  br i1 %d, label %then, label %out
then:
  call void @note(i32 1)
  br label %out
out:
  ret void
}

; declines: threaded-test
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

; declines: identical-block
define void @failures(i1 %c, i1 %d) {
entry:
  br i1 %c, label %fail, label %next
fail:
  call void @note(i32 1)
  call void @die()
  unreachable
next:
  call void @first()
  br i1 %d, label %again, label %out
again:
  call void @note(i32 1)
  call void @die()
  unreachable
out:
  ret void
}

; fires: bypassed-block
define void @preheader(i1 %c) {
entry:
  br i1 %c, label %some, label %pre
some:
  call void @note(i32 1)
  br label %pre
pre:
  br label %loop
loop:
  %go = call i1 @more()
  br i1 %go, label %loop, label %out
out:
  ret void
}

; fires: threaded-test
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
