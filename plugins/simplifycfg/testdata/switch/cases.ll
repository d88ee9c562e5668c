target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @work(i32)

; 1 is impossible, and the rest cover every value.
; run: @known_bits(i32 1)
; run: @known_bits(i32 6)
define i32 @known_bits(i32 %x) {
entry:
  %k = and i32 %x, 6
  switch i32 %k, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 2, label %arm2
    i32 4, label %arm3
    i32 6, label %arm4
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
arm3:
  %arm3.r = call i32 @work(i32 3)
  br label %join
arm4:
  %arm4.r = call i32 @work(i32 4)
  br label %join
default:
  %default.r = call i32 @work(i32 5)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ], [ %arm2.r, %arm2 ], [ %arm3.r, %arm3 ], [ %arm4.r, %arm4 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @one_missing(i32 2)
; run: @one_missing(i32 7)
define i32 @one_missing(i32 %x) {
entry:
  %k = and i32 %x, 3
  switch i32 %k, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 3, label %arm2
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
default:
  %default.r = call i32 @work(i32 3)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ], [ %arm2.r, %arm2 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @powers(i32 0)
; run: @powers(i32 8)
; run: @powers(i32 16)
; run: @powers(i32 24)
define i32 @powers(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 8, label %arm1
    i32 32, label %arm2
    i32 64, label %arm3
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
arm3:
  %arm3.r = call i32 @work(i32 3)
  br label %join
default:
  %default.r = call i32 @work(i32 4)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ], [ %arm2.r, %arm2 ], [ %arm3.r, %arm3 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @scaled(i32 -16)
; run: @scaled(i32 1)
; run: @scaled(i32 32)
; run: @scaled(i32 48)
define i32 @scaled(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 -16, label %arm0
    i32 0, label %arm1
    i32 16, label %arm2
    i32 48, label %arm3
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
arm3:
  %arm3.r = call i32 @work(i32 3)
  br label %join
default:
  %default.r = call i32 @work(i32 4)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ], [ %arm2.r, %arm2 ], [ %arm3.r, %arm3 ], [ %default.r, %default ]
  ret i32 %r
}

; 33 leaves no common factor.
; run: @sparse(i32 33)
define i32 @sparse(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %arm0
    i32 16, label %arm1
    i32 33, label %arm2
    i32 48, label %arm3
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
arm2:
  %arm2.r = call i32 @work(i32 2)
  br label %join
arm3:
  %arm3.r = call i32 @work(i32 3)
  br label %join
default:
  %default.r = call i32 @work(i32 4)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ], [ %arm2.r, %arm2 ], [ %arm3.r, %arm3 ], [ %default.r, %default ]
  ret i32 %r
}
