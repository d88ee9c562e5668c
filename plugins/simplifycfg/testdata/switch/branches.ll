; options: switch-range-to-icmp
target datalayout = "e-i64:64-n8:16:32:64"
target triple = "x86_64-unknown-linux-gnu"

declare i32 @work(i32)
declare i32 @llvm.ucmp.i32.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)

; run: @wrapping_run(i32 -1)
; run: @wrapping_run(i32 1)
; run: @wrapping_run(i32 2)
define i32 @wrapping_run(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 -1, label %arm0
    i32 0, label %arm0
    i32 1, label %arm0
  ], !prof !0
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
default:
  %default.r = call i32 @work(i32 1)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %default.r, %default ]
  ret i32 %r
}

; 3 must take the default.
; run: @run_with_gap(i32 3)
define i32 @run_with_gap(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 2, label %arm0
    i32 4, label %arm0
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
default:
  %default.r = call i32 @work(i32 1)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @gap_is_unreachable(i32 1)
; run: @gap_is_unreachable(i32 6)
; run: @gap_is_unreachable(i32 9)
define i32 @gap_is_unreachable(i32 %x) {
entry:
  switch i32 %x, label %default [
    i32 1, label %arm0
    i32 9, label %arm0
    i32 3, label %arm1
    i32 6, label %arm1
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
default:
  unreachable
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ]
  ret i32 %r
}

; run: @on_select(i32 0)
; run: @on_select(i32 1)
define i32 @on_select(i32 %x) {
entry:
  %c = icmp eq i32 %x, 0
  %k = select i1 %c, i32 2, i32 7
  switch i32 %k, label %default [
    i32 1, label %arm0
    i32 2, label %arm1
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

; run: @three_way(i32 4)
; run: @three_way(i32 5)
; run: @three_way(i32 6)
define i32 @three_way(i32 %x) {
entry:
  %k = call i32 @llvm.ucmp.i32.i32(i32 %x, i32 5)
  switch i32 %k, label %default [
    i32 -1, label %arm0
    i32 1, label %arm0
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
default:
  %default.r = call i32 @work(i32 1)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @three_targets(i32 4)
; run: @three_targets(i32 5)
define i32 @three_targets(i32 %x) {
entry:
  %k = call i32 @llvm.ucmp.i32.i32(i32 %x, i32 5)
  switch i32 %k, label %default [
    i32 -1, label %arm0
    i32 1, label %arm1
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  br label %join
arm1:
  %arm1.r = call i32 @work(i32 1)
  br label %join
default:
  %default.r = call i32 @work(i32 2)
  br label %join
join:
  %r = phi i32 [ %arm0.r, %arm0 ], [ %arm1.r, %arm1 ], [ %default.r, %default ]
  ret i32 %r
}

; run: @clamp(i32 1)
; run: @clamp(i32 2)
; run: @clamp(i32 9)
define i32 @clamp(i32 noundef %x) {
entry:
  %k = call i32 @llvm.umin.i32(i32 %x, i32 2)
  switch i32 %k, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 2, label %arm2
    i32 3, label %arm3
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

; The clamp makes 2 of whatever has bit 3 set, even if the other bits are undef.
; run: @clamp_of_undef(i32 1, i32 0)
; run: @clamp_of_undef(i32 undef, i32 8)
define i32 @clamp_of_undef(i32 %low, i32 %high) {
entry:
  %x = or i32 %low, %high
  %k = call i32 @llvm.umin.i32(i32 %x, i32 2)
  switch i32 %k, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
  ]
arm0:
  %arm0.r = call i32 @work(i32 0)
  ret i32 0
arm1:
  %arm1.r = call i32 @work(i32 1)
  ret i32 1
default:
  %default.r = call i32 @work(i32 2)
  ret i32 2
}

; The default is needed for 2 to 4, so it cannot stand for 5 and above.
; run: @clamp_with_default(i32 3)
; run: @clamp_with_default(i32 9)
define i32 @clamp_with_default(i32 %x) {
entry:
  %k = call i32 @llvm.umin.i32(i32 %x, i32 5)
  switch i32 %k, label %default [
    i32 0, label %arm0
    i32 1, label %arm1
    i32 5, label %arm2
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

!0 = !{!"branch_weights", i32 10, i32 1, i32 2, i32 3}
