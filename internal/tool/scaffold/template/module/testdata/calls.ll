; after: @twice(i32 4) == 8
; after: @twice(i32 4) leaves @calls == 1
define i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}

; after: main prints "3 calls\n"
define i32 @main() {
  %a = call i32 @twice(i32 0)
  %b = call i32 @twice(i32 %a)
  ret i32 %b
}
