; options: forward-switch-cond
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @work(i32)

; run: @forwarded(i32 1) == 1
; run: @forwarded(i32 2) == 2
; run: @forwarded(i32 3)
define i32 @forwarded(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
    i32 3, label %arm2
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
default:
  %default.r = call i32 @work(i32 3)
  br label %join
join:
  %r = phi i32 [ 1, %arm0 ], [ 2, %arm1 ], [ %arm2.r, %arm2 ], [ %default.r, %default ]
  ret i32 %r
}

; The second arm serves two cases, and the first has no twin.
; run: @not_forwarded(i32 4) == 2
define i32 @not_forwarded(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
    i32 4, label %arm1
    i32 3, label %arm2
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
default:
  %default.r = call i32 @work(i32 3)
  br label %join
join:
  %r = phi i32 [ 1, %arm0 ], [ 2, %arm1 ], [ %arm2.r, %arm2 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @compare_in_default(i32 7) == true
; run: @compare_in_default(i32 8) == false
define i1 @compare_in_default(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %one
    i32 4, label %join
  ]
one:
  %ignored = call i32 @work(i32 1)
  br label %join
default:
  %seven = icmp eq i32 %x, 7
  br label %join
join:
  %r = phi i1 [ true, %entry ], [ false, %one ], [ %seven, %default ]
  ret i1 %r
}
