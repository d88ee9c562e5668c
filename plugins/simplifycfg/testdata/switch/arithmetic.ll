; options: switch-to-arithmetic
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

; run: @linear(i32 5) == 16
; run: @linear(i32 6) == 0
define i32 @linear(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 3, label %arm0
    i32 4, label %arm1
    i32 5, label %arm2
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 10, %arm0 ], [ 13, %arm1 ], [ 16, %arm2 ], [ 0, %default ]
  ret i32 %r
}

; run: @needs_a_table(i32 5) == 17
define i32 @needs_a_table(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 3, label %arm0
    i32 4, label %arm1
    i32 5, label %arm2
  ]
arm0:
  br label %join
arm1:
  br label %join
arm2:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 10, %arm0 ], [ 13, %arm1 ], [ 17, %arm2 ], [ 0, %default ]
  ret i32 %r
}
