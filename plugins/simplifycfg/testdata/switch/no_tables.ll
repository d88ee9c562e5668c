; options: switch-to-lookup
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

@local = thread_local global i32 0
@shared = global i32 0

declare i32 @work(i32)

define i32 @sparse(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 20, label %arm1
    i32 300, label %arm2
    i32 4000, label %arm3
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  br label %join
arm3:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 17, %arm0 ], [ -4, %arm1 ], [ 99, %arm2 ], [ 23, %arm3 ], [ 0, %default ]
  ret i32 %r
}

define i32 @work_in_the_middle(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
    i32 3, label %arm2
    i32 4, label %arm3
    i32 5, label %arm4
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
arm3:
  br label %join
arm4:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 17, %arm0 ], [ -4, %arm1 ], [ %arm2.r, %arm2 ], [ 23, %arm3 ], [ 8, %arm4 ], [ 0, %default ]
  ret i32 %r
}

define i32 @two_variable_entries(i32 %x, i32 %y) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
    i32 3, label %arm2
    i32 4, label %arm3
    i32 5, label %arm4
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  br label %join
arm3:
  br label %join
arm4:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 17, %arm0 ], [ %y, %arm1 ], [ 99, %arm2 ], [ %y, %arm3 ], [ 8, %arm4 ], [ 0, %default ]
  ret i32 %r
}

define ptr @thread_local(i32 %x) {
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
  br label %join
default:
  unreachable
join:
  %r = phi ptr [ @local, %arm0 ], [ @shared, %arm1 ], [ null, %arm2 ]
  ret ptr %r
}

define i32 @forbidden(i32 %x) "no-jump-tables"="true" {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
    i32 3, label %arm2
    i32 4, label %arm3
    i32 5, label %arm4
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  br label %join
arm3:
  br label %join
arm4:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 17, %arm0 ], [ -4, %arm1 ], [ 99, %arm2 ], [ 23, %arm3 ], [ 8, %arm4 ], [ 0, %default ]
  ret i32 %r
}
