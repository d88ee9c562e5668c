; options: limit=4 no-signed

@table = global [2 x i32] [i32 64, i32 7]

; run: @eighth(i32 -1) == 536870911
; run: @eighth(i32 poison) == poison
define i32 @eighth(i32 %x) {
  %q = udiv i32 %x, 8 ; want "division by 8 became a shift"
  ret i32 %q
}

; run: @loaded(ptr @table) == 2
; run: @loaded(ptr null) == undefined
define i32 @loaded(ptr %p) {
  %x = load i32, ptr %p
  %q = udiv i32 %x, 32 ; want `too wide`
  ret i32 %q
}
