target triple = "x86_64-unknown-linux-gnu"

@cell = global i32 0
declare i32 @next(...)

; The loop is out of registers, and seldom needs the value.
; run: @rare(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14)
define void @rare(i32 %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i32 %a9, i32 %a10, i32 %a11, i32 %a12, i32 %a13) {
entry:
  br label %outer
outer:
  %row = phi i32 [ 1, %entry ], [ %row.next, %after ]
  %t = xor i32 %row, 5 ; want "moved back"
  br label %loop
loop:
  %x = call i32 (...) @next(i32 %a0, i32 %a1, i32 %a2, i32 %a3, i32 %a4, i32 %a5, i32 %a6, i32 %a7, i32 %a8, i32 %a9, i32 %a10, i32 %a11, i32 %a12, i32 %a13)
  %odd = trunc i32 %x to i1
  br i1 %odd, label %rare, label %latch, !prof !0
rare:
  %y = call i32 (...) @next(i32 %t)
  br label %latch
latch:
  %more = icmp sgt i32 %x, 0
  br i1 %more, label %loop, label %after
after:
  %row.next = add i32 %row, 1
  %again = icmp ult i32 %row, 9
  br i1 %again, label %outer, label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{!"branch_weights", i32 9, i32 1}
