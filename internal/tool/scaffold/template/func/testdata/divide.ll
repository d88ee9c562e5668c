; A run line is executed before and after the pass, and a want comment must match a remark.

; run: @eighth(i32 -1) == 536870911
define i32 @eighth(i32 %x) {
  %q = udiv i32 %x, 8 ; want "division by 8 became a shift"
  ret i32 %q
}

; Signed division rounds toward zero and a shift does not.
; run: @signed(i32 -1) == 0
define i32 @signed(i32 %x) {
  %q = sdiv i32 %x, 8
  ret i32 %q
}
