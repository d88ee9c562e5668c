; options: switch-to-lookup
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @work(i32)

; run: @array(i32 0) == 0
; run: @array(i32 3) == 99
; run: @array(i32 6) == 0
define i32 @array(i32 %x) {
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

; run: @linear(i32 5) == 16
; run: @linear(i32 6)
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
  %default.r = call i32 @work(i32 3)
  br label %join
join:
  %r = phi i32 [ 10, %arm0 ], [ 13, %arm1 ], [ 16, %arm2 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @bitmap(i32 1) == 3
; run: @bitmap(i32 2) == 5
; run: @bitmap(i32 3) == 9
; run: @bitmap(i32 4) == 5
define i8 @bitmap(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 3, label %arm2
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
  %r = phi i8 [ 7, %arm0 ], [ 3, %arm1 ], [ 9, %arm2 ], [ 5, %default ]
  ret i8 %r
}

; run: @hole_mask(i32 2)
; run: @hole_mask(i32 3) == 9
define i32 @hole_mask(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 3, label %arm2
    i32 4, label %arm3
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
  %default.r = call i32 @work(i32 4)
  br label %join
join:
  %r = phi i32 [ 7, %arm0 ], [ 3, %arm1 ], [ 9, %arm2 ], [ 1, %arm3 ], [ %default.r, %default ]
  ret i32 %r
}

; Every value has a row, so there is no range test.
; run: @known_range(i32 6) == 90
; run: @known_range(i32 7) == -5
define i32 @known_range(i32 %x) {
entry:
  %k = and i32 %x, 3
  switch i32 %k, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 2, label %arm2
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
  %r = phi i32 [ 7, %arm0 ], [ 3, %arm1 ], [ 90, %arm2 ], [ -5, %default ]
  ret i32 %r
}

; run: @outlier(i32 5) == 8
; run: @outlier(i32 999) == 0
; run: @outlier(i32 1000)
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
  %arm5.r = call i32 @work(i32 5)
  br label %join
default:
  br label %join
join:
  %r = phi i32 [ 17, %arm0 ], [ -4, %arm1 ], [ 99, %arm2 ], [ 23, %arm3 ], [ 8, %arm4 ], [ %arm5.r, %arm5 ], [ 0, %default ]
  ret i32 %r
}

; run: @stride(i32 10) == 17
; run: @stride(i32 15) == 0
; run: @stride(i32 50) == 8
; run: @stride(i32 60) == 0
; run: @stride(i32 -2147483638) == 0
define i32 @stride(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 10, label %arm0
    i32 20, label %arm1
    i32 30, label %arm2
    i32 40, label %arm3
    i32 50, label %arm4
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

; run: @variable_entry(i32 3, i32 6) == 6
; run: @variable_entry(i32 4, i32 poison) == 23
define i32 @variable_entry(i32 %x, i32 %y) {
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
  %r = phi i32 [ 17, %arm0 ], [ -4, %arm1 ], [ %y, %arm2 ], [ 23, %arm3 ], [ 8, %arm4 ], [ 0, %default ]
  ret i32 %r
}

; run: @reused_test(i32 1) == false
; run: @reused_test(i32 9) == true
define i1 @reused_test(i32 %x) {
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
  %none = icmp eq i32 %r, 0
  ret i1 %none
}

; With no default, powers of two index a table by their exponents, without any test.
; run: @exponents(i32 1) == 5
; run: @exponents(i32 8) == 8
; run: @exponents(i32 16) == 1
define i32 @exponents(i32 %x) {
  switch i32 %x, label %never [
    i32 1, label %bit1
    i32 2, label %bit2
    i32 4, label %bit4
    i32 8, label %bit8
    i32 16, label %bit16
  ]
bit1:
  ret i32 5
bit2:
  ret i32 77
bit4:
  ret i32 3
bit8:
  ret i32 8
bit16:
  ret i32 1
never:
  unreachable
}
