; Signed division rounds toward zero and a shift does not.
; run: @signed(i32 -9) == 4294967295
define i32 @signed(i32 %x) {
  %q = sdiv i32 %x, 8
  ret i32 %q
}
