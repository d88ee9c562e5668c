; options: switch-to-lookup no-table-extras
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

define i32 @outlier(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
    i32 3, label %arm2
    i32 4, label %arm3
    i32 5, label %arm4
    i32 1000, label %arm5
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
arm5:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 17, %arm0 ], [ -4, %arm1 ], [ 99, %arm2 ], [ 23, %arm3 ], [ 8, %arm4 ], [ 3, %arm5 ], [ 0, %default ]
  ret i32 %r
}

define i32 @stride(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 9, label %arm0
    i32 18, label %arm1
    i32 27, label %arm2
    i32 36, label %arm3
    i32 45, label %arm4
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
