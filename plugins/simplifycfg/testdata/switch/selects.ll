target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @work(i32)

; run: @two_results(i32 1) == 10
; run: @two_results(i32 5) == 20
; run: @two_results(i32 2) == 30
define i32 @two_results(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 5, label %arm1
  ]
arm0:
  br label %join
arm1:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 10, %arm0 ], [ 20, %arm1 ], [ 30, %default ]
  ret i32 %r
}

; run: @masked(i32 8) == 1
; run: @masked(i32 4) == 9
; run: @masked(i32 11) == 9
define i32 @masked(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %arm0
    i32 2, label %arm0
    i32 8, label %arm0
    i32 10, label %arm0
  ]
arm0:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 1, %arm0 ], [ 9, %default ]
  ret i32 %r
}

; No cheap test describes these cases.
; run: @no_mask(i32 11) == 1
; run: @no_mask(i32 10) == 9
define i32 @no_mask(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %arm0
    i32 2, label %arm0
    i32 8, label %arm0
    i32 11, label %arm0
  ]
arm0:
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 1, %arm0 ], [ 9, %default ]
  ret i32 %r
}

; Without switch-to-lookup, this stays a switch.
; run: @three_results(i32 9) == 40
define i32 @three_results(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 5, label %arm1
    i32 9, label %arm2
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
  %r = phi i32 [ 10, %arm0 ], [ 20, %arm1 ], [ 40, %arm2 ], [ 30, %default ]
  ret i32 %r
}

; run: @default_works(i32 2)
define i32 @default_works(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 5, label %arm1
  ]
arm0:
  br label %join
arm1:
  br label %join
default:
  %default.r = call i32 @work(i32 2)
  br label %join
join:
  %r = phi i32 [ 10, %arm0 ], [ 20, %arm1 ], [ %default.r, %default ]
  ret i32 %r
}
