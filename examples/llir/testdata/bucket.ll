@table = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]

; llir knows neither ptr nor these flags, and they survive.
; run: @bucket(ptr @table, i32 7) == 40
define i32 @bucket(ptr %table, i32 %hash) {
  %slot = urem i32 %hash, 4 ; want "remainder by 4 became a mask"
  %wide = zext nneg i32 %slot to i64
  %p = getelementptr inbounds nuw i32, ptr %table, i64 %wide
  %v = load i32, ptr %p, align 4
  ret i32 %v
}

; run: @digit(i32 47) == 7
define i32 @digit(i32 %x) {
  %r = urem i32 %x, 10
  ret i32 %r
}
